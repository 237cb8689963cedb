import { trainGroup } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import { Ctx, InputType, Int, Mutation, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { ModelTrainInput } from '../models/model-train.ts';
import { RunGroupPayload } from './types.ts';

@InputType({ description: 'A training with several seeds, after any search for its options.' })
class RunGroupTrainInput extends ModelTrainInput {
  @Has(() => Int, 'How many versions to train, counting up from `seed`.', 1)
  seeds!: number;
  @MayHave(
    () => GraphQLJSONObject,
    'For each option to choose, a list of values, or a range such as "0.001..0.1".',
  )
  search?: Record<string, unknown> | null;
  @MayHave(() => Int, 'Tries this many random points, and not the whole grid.')
  trials?: number | null;
  @MayHave(
    () => String,
    'The metric that picks the best trial, on the validation split. By default `nll`, or `ause` for super-resolution.',
  )
  chooseBy?: string | null;
}

@Resolver()
export class RunGroupTrain {
  @Mutation(() => RunGroupPayload, {
    description: 'Trains a version for each seed, after any search. Needs a contributor.',
  })
  runGroupTrain(
    @Ctx() { caller }: Context,
    @Input(() => RunGroupTrainInput) input: RunGroupTrainInput,
  ): Promise<RunGroupPayload> {
    return payload('group', () => trainGroup(caller, input));
  }
}
