import { cancelGroup } from '@credence/registry';
import { Arg, Ctx, ID, Mutation, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { payload } from '../graphql/payloads.ts';
import { RunGroupPayload } from './types.ts';

@Resolver()
export class RunGroupCancel {
  @Mutation(() => RunGroupPayload, {
    description: 'Cancels its unfinished runs, and any search. Needs a contributor.',
  })
  runGroupCancel(
    @Ctx() { caller }: Context,
    @Arg('id', () => ID) id: string,
  ): Promise<RunGroupPayload> {
    return payload('group', () => cancelGroup(caller, id));
  }
}
