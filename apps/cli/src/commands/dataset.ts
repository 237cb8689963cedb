import {
  DatasetAddDocument,
  DatasetDocument,
  DatasetFileDocument,
  DatasetListDocument,
  DatasetVersionArchiveDocument,
  DatasetVersionDeleteDocument,
  IngestedDocument,
  type Client,
  type DatasetAddInput,
  type DatasetFactsFragment,
} from '@credence/client';
import { checkName, plural, task, type DatasetOptions } from '@credence/contracts';
import { Option } from 'commander';

import { connect } from '../connect.ts';
import { checkWritable, download } from '../download.ts';
import {
  commandGroup,
  DATASET,
  detachOption,
  inProject,
  limitOption,
  repeatable,
  type CommonOptions,
  type ListOptions,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { datasetText } from '../terminal/dataset.ts';
import { print, printList, when } from '../terminal/output.ts';
import { openForUpload } from '../upload.ts';
import { retentionCommands } from './retention.ts';

const add = inProject('add', 'add a table or a set of images as the next version of a dataset')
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
  .addOption(detachOption)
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

const exportRows = inProject(
  'export',
  "save a version's rows with their ids and splits, to train on elsewhere",
)
  .argument('<dataset>', DATASET)
  .argument('<file>', 'CSV, or Parquet if its name ends in .parquet')
  .action(async (reference: string, file: string, options: CommonOptions) => {
    checkWritable(file);
    const client = connect();
    const format = /\.parquet$/i.test(file) ? 'PARQUET' : 'CSV';
    const { version } = await client.request(DatasetFileDocument, {
      project: options.project,
      reference,
      format,
    });
    await download(client, version.rowsPath, file);
    print(
      options,
      { dataset: version.reference, file },
      () => `Saved ${version.reference} as ${file}.`,
    );
  });

const list = inProject('list', "list each dataset's latest version, by name")
  .addOption(limitOption)
  .action(async (options: ListOptions) => {
    const { nodes, hasMore } = await connect().list(
      DatasetListDocument,
      { project: options.project },
      options.limit,
    );
    const latest = nodes
      .flatMap(({ versions }) => versions.nodes[0] ?? [])
      .map(({ reference, createdAt, bytes, profile: { task: kind, rows, images } }) => ({
        dataset: reference,
        createdAt,
        task: kind?.replace('_', '-') ?? null,
        rows,
        isImages: images !== null,
        bytes,
      }));
    printList(
      options,
      { nodes: latest, hasMore },
      (row) => row,
      (row) => [
        row.dataset,
        when(row.createdAt),
        row.task ?? 'unlabelled',
        plural(row.rows, row.isImages ? 'image' : 'row'),
      ],
    );
  });

const show = inProject('show', "print a version's label, splits, columns and warnings")
  .argument('<dataset>', DATASET)
  .action(async (reference: string, options: CommonOptions) => {
    const { version } = await connect().request(DatasetDocument, {
      project: options.project,
      reference,
    });
    print(options, flat(version), () => datasetText(version));
  });

export const dataset = commandGroup('dataset', 'add, find, export and remove datasets', [
  add,
  list,
  show,
  exportRows,
  ...retentionCommands(DatasetVersionArchiveDocument, DatasetVersionDeleteDocument),
]);

async function showDataset(client: Client, id: string, options: RunOptions): Promise<void> {
  const version = (await client.request(IngestedDocument, { id })).run.datasetVersion!;
  print(options, { ...flat(version), run: id }, () => datasetText(version));
}

function flat(version: DatasetFactsFragment): object {
  const { columns, classes, ...profile } = version.profile;
  return {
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
  };
}
