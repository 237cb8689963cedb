import { verifyLog, verifyObjects } from '@credence/registry';
import { Ctx, Float, Int, ObjectType, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, MayHave, MayTake } from '../graphql/fields.ts';

/** Each reads a whole project, so a query may hold only a few. */
const VERY_COSTLY = { complexity: 300_000 };

@ObjectType({ description: 'A check of the audit log, and of the registry against it.' })
class LogVerification {
  @Has(() => Int, 'How many it has.') events!: number;
  @Has(() => String, "The last event's hash. Keep it elsewhere, to pass as `head` later.")
  head!: string;
  @Has(() => [String], 'The first 100.') problems!: string[];
}

@ObjectType({ description: 'A check of some stored objects.' })
class ObjectVerification {
  @Has(() => Int, 'How many were checked.') objects!: number;
  @Has(() => Float, 'Their size.') bytes!: number;
  @Has(() => [String], 'Those that are missing or changed.') problems!: string[];
  @MayHave(() => String, 'Pass this as `after`. Null once all are checked.') next!: string | null;
}

@Resolver()
export class VerificationResolver {
  @Query(() => LogVerification, {
    ...VERY_COSTLY,
    description: 'Hashes the whole log again. Needs a reviewer.',
  })
  logVerification(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('head', () => String, 'From an earlier check. It must still be in the chain.') head?:
      | string
      | null,
  ): Promise<LogVerification> {
    return verifyLog(caller, project, head);
  }

  @Query(() => ObjectVerification, {
    ...VERY_COSTLY,
    description: "Hashes a few seconds' worth of the project's objects. Needs a reviewer.",
  })
  objectVerification(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('after', () => String, "The last call's `next`.") after?: string | null,
  ): Promise<ObjectVerification> {
    return verifyObjects(caller, project, after);
  }
}
