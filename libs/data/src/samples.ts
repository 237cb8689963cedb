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
import { textAt, type ColumnValues } from './cells.ts';
import type { Database } from './database.ts';
import { readImages } from './images.ts';
import { encode, fitPreprocessing, type Preprocessing } from './preprocessing.ts';
import { readRows, type Range, type Rows } from './rows.ts';

// Any table is read through a model's own preprocessing: columns by name, and classes by label.

export interface Samples extends Pick<Rows, 'keys' | 'groupNames'> {
  inputs: FloatArray;
  /** Each feature before it was encoded. Empty for images. */
  cells: ColumnValues[];
}

export interface LabelledSamples extends Samples {
  labels: Int32Array;
}

export interface MeasuredSamples extends Samples {
  /** In the label's own unit. */
  targets: Float64Array;
}

export interface Reading {
  preprocessing: Preprocessing;
  label: string;
  classes: string[];
}

/** More cells than this would not change a mean or a scale. */
const MOST_FITTED = 2 ** 26;

/** Fits to the training split, or to a sample of a huge one, the way in which every row will be read. */
export async function fitReading(
  db: Database,
  table: StoredTable,
  { scaling = 'standard', image = null }: Partial<Preprocessing> = {},
): Promise<Reading> {
  const features = featuresOf(table.profile);
  const { name: label } = labelOf(table.profile)!;
  const most = Math.floor(MOST_FITTED / Math.max(1, features.length));
  const { columns } = await readRows(
    db,
    table,
    matchColumns(features, table),
    ['train'],
    [0, most],
  );
  const preprocessing = { ...fitPreprocessing(features, columns, scaling), image };
  return { preprocessing, label, classes: table.profile.classes.map(({ name }) => name) };
}

export async function readSamples(
  db: Database,
  table: StoredTable,
  preprocessing: Preprocessing,
  splits: readonly Split[] = SPLITS,
  range?: Range,
): Promise<Samples> {
  const rows = await readRows(
    db,
    table,
    matchColumns(preprocessing.features, table),
    splits,
    range,
  );
  return encoded(db, rows, preprocessing, table);
}

async function withLabelCells(
  db: Database,
  table: StoredTable,
  { preprocessing, label }: Reading,
  splits: readonly Split[],
  range?: Range,
): Promise<[ColumnValues, Samples]> {
  const positions = [matchLabel(label, table), ...matchColumns(preprocessing.features, table)];
  const { columns, ...rows } = await readRows(db, table, positions, splits, range);
  return [
    columns[0]!,
    await encoded(db, { ...rows, columns: columns.slice(1) }, preprocessing, table),
  ];
}

/** A regression's labels on the training split. */
export async function readTargets(
  db: Database,
  table: StoredTable,
  label: string,
): Promise<Float64Array> {
  const { columns } = await readRows(db, table, [matchLabel(label, table)], ['train']);
  return columns[0] as Float64Array;
}

export async function readMeasuredSamples(
  db: Database,
  table: StoredTable,
  reading: Reading,
  splits: readonly Split[],
  range?: Range,
): Promise<MeasuredSamples> {
  const [targets, samples] = await withLabelCells(db, table, reading, splits, range);
  if (!Array.isArray(targets) && !targets.includes(NaN)) return { targets, ...samples };
  throw badInput(
    `The model predicts a number, but not every label of ${table.reference} is one. To test such rows, pass them as --ood.`,
  );
}

export async function readLabelledSamples(
  db: Database,
  table: StoredTable,
  reading: Reading,
  splits: readonly Split[],
  range?: Range,
): Promise<LabelledSamples> {
  const [cells, samples] = await withLabelCells(db, table, reading, splits, range);
  const { classes } = reading;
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
  return { labels, ...samples };
}

async function encoded(
  db: Database,
  { keys, columns, positions, groupNames }: Rows,
  preprocessing: Preprocessing,
  table: StoredTable,
): Promise<Samples> {
  const inputs = preprocessing.image
    ? await readImages(db, table, positions, preprocessing.image)
    : encode(preprocessing, columns);
  return { keys, groupNames, inputs, cells: columns };
}

/** The first rows, which are a random sample because rows are read in a shuffled order. */
export function firstRows({ keys, inputs, cells }: Samples, most: number): Samples {
  return {
    keys: () => keys().slice(0, most),
    inputs: sliceRows(inputs, 0, most),
    cells: cells.map((column) => column.slice(0, most)),
  };
}
