import {
  badInput,
  featuresOf,
  labelOf,
  matchColumns,
  matchLabel,
  quote,
  quoteAll,
  sliceRows,
  SPLITS,
  type FloatArray,
  type Split,
  type StoredTable,
} from '@credence/contracts';

import { categoryFinder } from './categories.ts';
import type { Database } from './database.ts';
import { readImages } from './images.ts';
import { encode, fitPreprocessing, type Preprocessing } from './preprocessing.ts';
import { readRows, type Rows } from './rows.ts';
import { textAt, type ColumnValues } from './scan.ts';

// Any table is read through a model's own preprocessing: columns by name, and classes by label.

export interface Samples extends Pick<Rows, 'keys'> {
  inputs: FloatArray;
  /** Each feature before it was encoded. Empty for images. */
  cells: ColumnValues[];
}

export interface LabelledSamples extends Samples {
  labels: Int32Array;
}

export interface Reading {
  preprocessing: Preprocessing;
  label: string;
  classes: string[];
}

/** Reads the training split, and fits to it the way in which every other row will be read. */
export async function readTrainingSamples(
  db: Database,
  table: StoredTable,
  { scaling = 'standard', image = null }: Partial<Preprocessing> = {},
): Promise<{ reading: Reading; samples: LabelledSamples }> {
  const features = featuresOf(table.profile);
  const { name: label } = labelOf(table.profile)!;
  const rows = await readRows(
    db,
    table,
    [matchLabel(label, table), ...matchColumns(features, table)],
    ['train'],
  );
  const preprocessing = { ...fitPreprocessing(features, rows.columns.slice(1), scaling), image };
  const reading = { preprocessing, label, classes: table.profile.classes.map(({ name }) => name) };
  return { reading, samples: await labelled(db, rows, reading, table) };
}

export async function readSamples(
  db: Database,
  table: StoredTable,
  preprocessing: Preprocessing,
  splits: readonly Split[] = SPLITS,
): Promise<Samples> {
  const rows = await readRows(db, table, matchColumns(preprocessing.features, table), splits);
  return encoded(db, rows, preprocessing, table);
}

export async function readLabelledSamples(
  db: Database,
  table: StoredTable,
  reading: Reading,
  splits: readonly Split[],
): Promise<LabelledSamples> {
  const positions = [
    matchLabel(reading.label, table),
    ...matchColumns(reading.preprocessing.features, table),
  ];
  return labelled(db, await readRows(db, table, positions, splits), reading, table);
}

/** The first column holds the labels. */
async function labelled(
  db: Database,
  { columns: [cells = [], ...columns], ...rows }: Rows,
  { preprocessing, classes }: Reading,
  table: StoredTable,
): Promise<LabelledSamples> {
  const find = categoryFinder(classes);
  const labels = new Int32Array(cells.length).map((_, row) =>
    cells[row] === null ? -1 : find(cells[row]!),
  );
  if (labels.includes(-1)) {
    const stranger = quote(textAt(cells, labels.indexOf(-1)) ?? '');
    throw badInput(
      `${table.reference} has the label ${stranger}, but the model knows only ${quoteAll(classes)}. To test rows of other classes, pass them as --ood.`,
    );
  }
  return { labels, ...(await encoded(db, { ...rows, columns }, preprocessing, table)) };
}

async function encoded(
  db: Database,
  { keys, columns, positions }: Rows,
  preprocessing: Preprocessing,
  table: StoredTable,
): Promise<Samples> {
  const inputs = preprocessing.image
    ? await readImages(db, table, positions, preprocessing.image)
    : encode(preprocessing, columns);
  return { keys, inputs, cells: columns };
}

/** The first rows, which are a random sample because rows are read in a shuffled order. */
export function firstRows({ keys, inputs, cells }: Samples, most: number): Samples {
  return {
    keys: () => keys().slice(0, most),
    inputs: sliceRows(inputs, 0, most),
    cells: cells.map((column) => column.slice(0, most)),
  };
}
