import { cancelGroup } from '@credence/registry';
import { Ctx, ID, Mutation, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Takes } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunGroupPayload } from './types.ts';

@Resolver()
export class RunGroupCancel {
  @Mutation(() => RunGroupPayload, {
    description: 'Cancels its unfinished runs, and any search. Needs a contributor.',
  })
  runGroupCancel(
    @Ctx() { caller }: Context,
    @Takes('id', () => ID, 'Its `id`.') id: string,
  ): Promise<RunGroupPayload> {
    return payload('group', () => cancelGroup(caller, id));
  }
}
