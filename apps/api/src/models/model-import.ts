import { importOptions } from '@credence/contracts';
import { importModel } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import { Ctx, Field, ID, InputType, Mutation, Resolver } from 'type-graphql';

import { MeasuringInput } from '../evaluations/types.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';

@InputType({
  description: 'A model from elsewhere, and the dataset that calibrates and measures it.',
})
class ModelImportInput extends MeasuringInput {
  @Has(() => String, 'The model to add a version to. It is made if need be.')
  model!: string;
  @Has(
    () => ID,
    'From `PUT /projects/PROJECT/uploads`: an ONNX or Keras file, or a zip of a model and its weight files.',
  )
  uploadId!: string;
  @Field(() => GraphQLJSONObject, {
    nullable: true,
    description: Object.entries(importOptions.shape)
      .map(([name, { description }]) => `- \`${name}\`: ${description}`)
      .join('\n'),
  })
  options?: Record<string, unknown> | null;
}

@Resolver()
export class ModelImport {
  @Mutation(() => RunPayload, {
    description:
      'Reads an upload into a version, and evaluates it on the test split. Needs a contributor.',
  })
  modelImport(
    @Ctx() { caller }: Context,
    @Input(() => ModelImportInput) input: ModelImportInput,
  ): Promise<RunPayload> {
    return payload('run', () => importModel(caller, input));
  }
}
