import {
  approvePromotion,
  evaluateForPromotion,
  getPromotion,
  listPromotions,
  rejectPromotion,
  requestPromotion,
  withdrawPromotion,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Args, Ctx, Int, Mutation, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import { connectionOf, TimePage } from '../graphql/connections.ts';
import type { Context } from '../graphql/context.ts';
import { Input, MayTake, Takes } from '../graphql/fields.ts';
import { payload, payloadOf, type Payload } from '../graphql/payloads.ts';
import { RunsPayload } from '../runs/types.ts';
import {
  ApprovalInput,
  Promotion,
  PromotionFilter,
  PromotionRequestInput,
  PromotionTargetInput,
  ReviewInput,
} from './types.ts';

const PromotionConnection = connectionOf('Promotion', () => Promotion);
const PromotionPayload = payloadOf('Promotion', 'promotion', () => Promotion);

@Resolver()
export class PromotionResolver {
  @Query(() => Promotion, { description: 'One promotion, with its evidence and reviews.' })
  promotion(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('number', () => Int, 'Its name within the project.') number: number,
  ): Promise<Row.Promotion> {
    return getPromotion(caller, { project, number });
  }

  @Query(() => PromotionConnection, { description: "A project's promotions." })
  promotions(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => PromotionFilter, 'Which to list.') filter: PromotionFilter | null,
    @Args(() => TimePage) page: PageRequest<'createdAt'>,
  ): Promise<Page<Row.Promotion>> {
    return listPromotions(caller, project, filter, page);
  }

  @Mutation(() => PromotionPayload, {
    description:
      'Checks the gates. The result is blocked, pending or promoted. Asking again for what is pending or done gives the same promotion. Needs a contributor.',
  })
  promotionRequest(
    @Ctx() { caller }: Context,
    @Input(() => PromotionRequestInput) input: PromotionRequestInput,
  ): Promise<Payload> {
    return payload('promotion', () => requestPromotion(caller, input));
  }

  @Mutation(() => RunsPayload, {
    description:
      'Queues the evaluations that the policy needs of a version and of the holder. Needs a contributor.',
  })
  promotionEvaluate(
    @Ctx() { caller }: Context,
    @Input(() => PromotionTargetInput) input: PromotionTargetInput,
  ): Promise<Payload> {
    return payload('runs', () => evaluateForPromotion(caller, input));
  }

  @Mutation(() => PromotionPayload, {
    description:
      "Checks the gates again, and moves the alias at the last approval. Needs a reviewer who is neither the version's author nor the requester.",
  })
  promotionApprove(
    @Ctx() { caller }: Context,
    @Input(() => ApprovalInput) input: ApprovalInput,
  ): Promise<Payload> {
    return payload('promotion', () => approvePromotion(caller, input));
  }

  @Mutation(() => PromotionPayload, { description: 'Ends a pending promotion. Needs a reviewer.' })
  promotionReject(
    @Ctx() { caller }: Context,
    @Input(() => ReviewInput) input: ReviewInput,
  ): Promise<Payload> {
    return payload('promotion', () => rejectPromotion(caller, input));
  }

  @Mutation(() => PromotionPayload, {
    description: 'Takes a request back. Needs its requester, or an admin.',
  })
  promotionWithdraw(
    @Ctx() { caller }: Context,
    @Input(() => ReviewInput) input: ReviewInput,
  ): Promise<Payload> {
    return payload('promotion', () => withdrawPromotion(caller, input));
  }
}
