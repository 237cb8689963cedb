import { task, type Task } from '@credence/contracts';
import { addDataset } from '@credence/registry';
import { Arg, Ctx, Field, ID, InputType, Mutation, Resolver } from 'type-graphql';

import { ProjectInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';

@InputType({ description: 'A column is a name or, failing that, a position counted from 1.' })
class DatasetAddInput extends ProjectInput {
  @Field(() => String) name!: string;
  @Field(() => ID, { description: 'From `PUT /projects/PROJECT/uploads`.' }) uploadId!: string;
  @Field(() => String, { nullable: true, description: 'Without one, the data is unlabelled.' })
  label?: string | null;
  @Field(() => task.enum, { nullable: true }) task?: Task | null;
  @Field(() => [String], { defaultValue: [], description: 'Columns to leave out.' })
  drop!: string[];
  @Field(() => [String], {
    defaultValue: [],
    description: 'Columns to use even if they look useless.',
  })
  keep!: string[];
}

@Resolver()
export class DatasetAdd {
  @Mutation(() => RunPayload, {
    description: 'Reads an upload into a new dataset version. Needs a contributor.',
  })
  datasetAdd(
    @Ctx() { caller }: Context,
    @Arg('input', () => DatasetAddInput) { project, name, uploadId, ...options }: DatasetAddInput,
  ): Promise<RunPayload> {
    return payload('run', () => addDataset(caller, { project, name, uploadId, options }));
  }
}
