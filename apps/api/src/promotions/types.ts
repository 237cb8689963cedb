import { PromotionStatus, whyNotApprove, withStanding, type Row } from '@credence/registry';
import {
  Ctx,
  Float,
  GraphQLISODateTime,
  InputType,
  Int,
  ObjectType,
  registerEnumType,
  Root,
} from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { ProjectInput, VersionInput } from '../graphql/common.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { ModelVersion } from '../models/types.ts';
import { PolicyRules } from '../policies/types.ts';

registerEnumType(PromotionStatus, {
  name: 'PromotionStatus',
  description: 'All but `PENDING` are final.',
});

@ObjectType({ description: "One of a policy's rules, applied to a version." })
class GateResult {
  @Has(() => String, 'What was required.') rule!: string;
  @Has(() => Boolean, 'Whether the version met it.') passed!: boolean;
  @Has(() => String, 'What was found.') finding!: string;
}

@ObjectType({ description: "A reviewer's decision." })
class Review extends Authored {
  @Has(() => Boolean, 'False for a rejection.') approves!: boolean;
  @Has(() => Boolean, 'False for a rejection, and for an approval that has lapsed.')
  counts!: boolean;
  @MayHave(() => String, 'As the reviewer wrote it.') comment!: string | null;
}

@ObjectType({ description: 'A request to move a protected alias.' })
export class Promotion extends Authored {
  @Has(() => Int, 'Its name within the project.') number!: number;
  @Has(() => String, 'The one to move.') alias!: string;
  @Has(() => String, 'Of its version, even once that is deleted.') reference!: string;
  @Has(() => PromotionStatus, 'How it stands.') status!: PromotionStatus;
  @Has(() => Int, 'Rises when the policy or the holder changes, which makes approvals lapse.')
  revision!: number;
  @Has(
    () => PolicyRules,
    'Those that it was last checked by, with the operating point that it pins.',
  )
  rules!: object;
  @MayHave(() => String, 'The version that it was last checked against.') holder!: string | null;
  @Has(() => [GateResult], 'The results of that check.') gates!: object[];
  @MayHave(() => Float, "Of the error score, for the policy's target error.") abstentionThreshold!:
    | number
    | null;
  @MayHave(() => String, 'As the requester wrote it.') comment!: string | null;
  @MayHave(() => String, 'Why an admin set the gates and approvals aside.') override!:
    | string
    | null;
  @MayHave(() => GraphQLISODateTime, 'When it stopped being pending.') decidedAt!: Date | null;

  @MayHave(() => ModelVersion, 'Null once it is deleted.')
  version(
    @Root() promotion: Row.Promotion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> | null {
    return loadIf(loaders.modelVersion, promotion.versionId);
  }

  @MayHave(() => String, 'Why you cannot approve it. Null if it awaits you.')
  whyNotApprove(
    @Root() promotion: Row.Promotion,
    @Ctx() { caller }: Context,
  ): Promise<string | null> {
    return whyNotApprove(caller, promotion);
  }

  @Has(() => [Review], 'Oldest first.')
  async reviews(
    @Root() promotion: Row.Promotion,
    @Ctx() { caller, loaders }: Context,
  ): Promise<object[]> {
    return withStanding(caller, promotion, await loaders.reviewsOfPromotion.load(promotion.id));
  }
}

@InputType({ description: 'A version, and the protected alias that it is to hold.' })
export class PromotionTargetInput extends VersionInput {
  @Has(() => String, 'Such as `production`.') alias!: string;
}

@InputType({ description: 'A promotion to ask for.' })
export class PromotionRequestInput extends PromotionTargetInput {
  @MayHave(() => String, 'For the reviewers.') comment?: string | null;
  @MayHave(() => String, 'A reason to set the gates and approvals aside. Needs an admin.')
  override?: string | null;
}

@InputType({ description: 'A decision on a promotion.' })
export class ReviewInput extends ProjectInput {
  @Has(() => Int, "The promotion's.") number!: number;
  @MayHave(() => String, 'For the record.') comment?: string | null;
}

@InputType({ description: 'An approval.' })
export class ApprovalInput extends ReviewInput {
  @MayHave(
    () => Int,
    'The one that you looked at. If it is no longer the newest, nothing is approved.',
  )
  revision?: number | null;
}

@InputType({ description: 'Which promotions to list.' })
export class PromotionFilter {
  @MayHave(() => String, "A model's name.") model?: string | null;
  @MayHave(() => String, 'Such as `production`.') alias?: string | null;
  @MayHave(() => PromotionStatus, '`PENDING` gives those that await approval.')
  status?: PromotionStatus | null;
}
