import type { Task } from '@credence/contracts';
import { addDataset } from '@credence/registry';
import { Ctx, ID, InputType, Mutation, Resolver } from 'type-graphql';

import { ProjectInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';
import { Tasks } from './types.ts';

@InputType({ description: 'A column is a name or, failing that, a position counted from 1.' })
class DatasetAddInput extends ProjectInput {
  @Has(() => String, 'The dataset to add a version to. It is made if need be.') name!: string;
  @Has(() => ID, 'From `PUT /projects/PROJECT/uploads`.') uploadId!: string;
  @MayHave(() => String, 'Without one, a table is unlabelled.')
  label?: string | null;
  @MayHave(() => Tasks, 'By default, it follows from the labels.') task?: Task | null;
  @Has(() => [String], 'Columns to leave out.', [])
  drop!: string[];
  @Has(() => [String], 'Columns to use even if they look useless.', [])
  keep!: string[];
  @MayHave(() => String, 'Rows that agree in this column share a split.')
  group?: string | null;
  @MayHave(() => String, 'Train on the earliest rows by this column, and test on the latest.')
  time?: string | null;
  @Has(() => [String], 'Classes or groups to move to `NAME-held-out`.', [])
  holdOut!: string[];
  @MayHave(() => String, 'Of a workbook with several tables.')
  sheet?: string | null;
}

@Resolver()
export class DatasetAdd {
  @Mutation(() => RunPayload, {
    description: 'Reads an upload into a new dataset version. Needs a contributor.',
  })
  datasetAdd(
    @Ctx() { caller }: Context,
    @Input(() => DatasetAddInput) { project, name, uploadId, ...options }: DatasetAddInput,
  ): Promise<RunPayload> {
    return payload('run', () => addDataset(caller, { project, name, uploadId, options }));
  }
}
