import { trainModel } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import { Ctx, InputType, Int, Mutation, Resolver } from 'type-graphql';

import { MeasuringInput } from '../evaluations/types.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';

@InputType({ description: 'A training, and the evaluation that follows it.' })
export class ModelTrainInput extends MeasuringInput {
  @Has(() => String, 'The model to add a version to. It is made if need be.')
  model!: string;
  @MayHave(
    () => String,
    "One of `methods`. By default the first that fits the dataset's task and `base`.",
  )
  method?: string | null;
  @MayHave(() => GraphQLJSONObject, "The method's, as `methods` describes them.") options?: Record<
    string,
    unknown
  > | null;
  @MayHave(() => String, "One of the method's presets. `options` override it.")
  preset?: string | null;
  @MayHave(() => String, 'The version to build on, for a method that needs one.')
  base?: string | null;
  @Has(() => Boolean, 'Waits for a worker with a GPU, and trains on that.', false) gpu!: boolean;
  @Has(() => Int, 'On the CPU, the same seed gives the same version.', 0) seed!: number;
}

@Resolver()
export class ModelTrain {
  @Mutation(() => RunPayload, {
    description: 'Trains a version and evaluates it on the test split. Needs a contributor.',
  })
  modelTrain(
    @Ctx() { caller }: Context,
    @Input(() => ModelTrainInput) input: ModelTrainInput,
  ): Promise<RunPayload> {
    return payload('run', () => trainModel(caller, input));
  }
}
