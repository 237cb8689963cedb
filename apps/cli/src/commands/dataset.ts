import {
  DatasetAddDocument,
  IngestedDocument,
  type Client,
  type DatasetAddInput,
} from '@credence/client';
import { checkName, task, type DatasetOptions } from '@credence/contracts';
import { Command, Option } from 'commander';

import { connect } from '../connect.ts';
import {
  detachOption,
  jsonOption,
  projectOption,
  repeatable,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { datasetText } from '../terminal/dataset.ts';
import { print } from '../terminal/output.ts';
import { openForUpload } from '../upload.ts';

const add = new Command('add')
  .description('add a table or a set of images as the next version of a dataset')
  .argument('<name>')
  .argument('<path>', 'CSV, TSV, Parquet, JSON, xlsx, npz or IDX, or a folder or zip')
  .option(
    '--label <column>',
    'the column to predict, by name or position from 1; omit it for an OOD set',
  )
  .addOption(new Option('--task <task>', 'by default, told from the data').choices(task.options))
  .addOption(repeatable('--drop <column>', 'a column to leave out'))
  .addOption(repeatable('--keep <column>', 'a column to use even if it looks useless'))
  .option(
    '--group <column>',
    'keep rows that agree in this column, such as a patient, in one split',
  )
  .option('--time <column>', 'train on the earliest rows, and test on the latest')
  .addOption(
    repeatable('--hold-out <value>', 'a class or group to move to the dataset NAME-held-out'),
  )
  .option('--sheet <name>', 'the sheet to read, in a workbook with several tables')
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .action(async (name: string, path: string, options: RunOptions & Partial<DatasetOptions>) => {
    const { json: _json, detach: _detach, ...reading } = options;
    checkName(name);
    const client = connect();
    const uploadId = await client.upload(options.project, await openForUpload(path));
    const input = {
      ...reading,
      name,
      uploadId,
      task: reading.task?.replace('-', '_') as DatasetAddInput['task'],
    };
    await finishRun(
      client,
      await client.mutate(DatasetAddDocument, { input }),
      name,
      options,
      showDataset,
    );
  });

export const dataset = new Command('dataset').description('manage datasets').addCommand(add);

async function showDataset(client: Client, id: string, options: RunOptions): Promise<void> {
  const version = (await client.request(IngestedDocument, { id })).run.datasetVersion!;
  const { columns, classes, ...profile } = version.profile;
  const result = {
    dataset: version.reference,
    ...profile,
    task: profile.task?.replace('_', '-') ?? null,
    label: columns.find(({ role }) => role === 'label')?.name ?? null,
    classes: classes.map(({ name }) => name),
    classRows: classes.map(({ rows }) => rows),
    sha256: version.sha256,
    features: columns
      .filter(({ role }) => role === 'feature')
      .map(({ name, type, missing }) => ({ name, type, missing })),
    heldOut: version.heldOut?.reference ?? null,
    run: id,
  };
  print(options, result, () => datasetText(version));
}
