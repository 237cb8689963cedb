import {
  badInput,
  featuresOf,
  labelOf,
  matchColumns,
  matchLabel,
  quote,
  quoteAll,
  SPLITS,
  type FloatArray,
  type Split,
  type StoredTable,
} from '@credence/contracts';

import { categoryFinder } from './categories.ts';
import type { Database } from './database.ts';
import { encode, fitPreprocessing, type Preprocessing } from './preprocessing.ts';
import { readRows, type Rows } from './rows.ts';
import { textAt } from './scan.ts';

// Any table is read through a model's own preprocessing: columns by name, and classes by label.

export interface Samples extends Pick<Rows, 'keys'> {
  inputs: FloatArray;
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
): Promise<{ reading: Reading; samples: LabelledSamples }> {
  const features = featuresOf(table.profile);
  const { name: label } = labelOf(table.profile)!;
  const rows = await readRows(
    db,
    table,
    [matchLabel(label, table), ...matchColumns(features, table)],
    ['train'],
  );
  const preprocessing = fitPreprocessing(features, rows.columns.slice(1));
  const reading = { preprocessing, label, classes: table.profile.classes.map(({ name }) => name) };
  return { reading, samples: labelled(rows, reading, table) };
}

export async function readSamples(
  db: Database,
  table: StoredTable,
  preprocessing: Preprocessing,
  splits: readonly Split[] = SPLITS,
): Promise<Samples> {
  const { keys, columns } = await readRows(
    db,
    table,
    matchColumns(preprocessing.features, table),
    splits,
  );
  return { keys, inputs: encode(preprocessing, columns) };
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
  return labelled(await readRows(db, table, positions, splits), reading, table);
}

/** The first column holds the labels. */
function labelled(
  { keys, columns: [cells = [], ...columns] }: Rows,
  { preprocessing, classes }: Reading,
  table: StoredTable,
): LabelledSamples {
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
  return { keys, labels, inputs: encode(preprocessing, columns) };
}
