import { accessSync, constants, openAsBlob, statSync } from 'node:fs';

import { DatasetAddDocument, IngestedDocument, type Client } from '@credence/client';
import {
  checkName,
  checkUploadSize,
  plural,
  quote,
  quoteAll,
  SPLITS,
  task,
  type Task,
} from '@credence/contracts';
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
import { print, table } from '../terminal/output.ts';

interface AddOptions extends RunOptions {
  label?: string;
  task?: Task;
  drop: string[];
  keep: string[];
}

const add = new Command('add')
  .description('add a CSV or TSV file as the next version of a dataset')
  .argument('<name>')
  .argument('<path>')
  .option(
    '--label <column>',
    'the column to predict, by name or position from 1; omit it for an OOD set',
  )
  .addOption(new Option('--task <task>', 'by default, told from the label').choices(task.options))
  .addOption(repeatable('--drop <column>', 'a column to leave out'))
  .addOption(repeatable('--keep <column>', 'a column to use even if it looks useless'))
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .action(async (name: string, path: string, options: AddOptions) => {
    const { project, label, drop, keep } = options;
    checkName(name);
    const file = await openFile(path);
    const client = connect();
    const uploadId = await client.upload(project, file);
    const input = { project, name, uploadId, label, task: options.task, drop, keep };
    await finishRun(
      client,
      await client.mutate(DatasetAddDocument, { input }),
      name,
      options,
      showDataset,
    );
  });

export const dataset = new Command('dataset').description('manage datasets').addCommand(add);

function openFile(path: string): Promise<Blob> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${quote(path)}.`);
  if (!stats.isFile())
    throw new Error(`${quote(path)} is not a file. Give the path of a CSV or TSV file.`);
  accessSync(path, constants.R_OK);
  checkUploadSize(stats.size);
  return openAsBlob(path);
}

async function showDataset(client: Client, id: string, options: RunOptions): Promise<void> {
  const { run } = await client.request(IngestedDocument, { id });
  const { reference, sha256, profile } = run.datasetVersion!;
  const { rows, columns, splits, warnings } = profile;
  const classes = profile.classes.map(({ name }) => name);
  const label = columns.find(({ role }) => role === 'label')?.name ?? null;
  const features = columns
    .filter(({ role }) => role === 'feature')
    .map(({ name, type, missing }) => ({ name, type, missing }));

  const result = {
    dataset: reference,
    rows,
    classes,
    sha256,
    features,
    warnings,
    label,
    task: profile.task,
    splits,
    run: id,
  };
  print(options, result, () =>
    [
      `${reference}: ${plural(rows, 'row')}, ${plural(features.length, 'feature')}`,
      label === null
        ? 'Unlabelled'
        : `Label ${quote(label)}: ${classes.length > 0 ? quoteAll(classes) : profile.task}`,
      `Splits: ${SPLITS.map((split) => `${split} ${splits[split].toLocaleString('en-US')}`).join(', ')}`,
      table(
        features.map(({ name, type, missing }) => [
          `  ${name}`,
          type,
          missing > 0 ? `${missing} missing` : '',
        ]),
      ),
      ...warnings.map((warning) => `warning: ${warning}`),
    ].join('\n'),
  );
}
