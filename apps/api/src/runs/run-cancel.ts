import { cancelRun } from '@credence/registry';
import { Ctx, ID, Mutation, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Takes } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from './types.ts';

@Resolver()
export class RunCancel {
  @Mutation(() => RunPayload, {
    description: 'Stops a run, which then makes nothing. Needs a contributor.',
  })
  runCancel(
    @Ctx() { caller }: Context,
    @Takes('id', () => ID, 'Its `id`.') id: string,
  ): Promise<RunPayload> {
    return payload('run', () => cancelRun(caller, id));
  }
}
