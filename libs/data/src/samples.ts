import {
  badInput,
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
import { encode, type Preprocessing } from './preprocessing.ts';
import { readRows } from './rows.ts';

// Any table is read through a model's own preprocessing: columns by name, and classes by label.

export interface Samples {
  keys: string[];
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

export async function readSamples(
  db: Database,
  table: StoredTable,
  preprocessing: Preprocessing,
  splits: readonly Split[] = SPLITS,
): Promise<Samples> {
  const positions = matchColumns(preprocessing.features, table);
  const { keys, columns } = await readRows(db, table.file, positions, splits);
  return { keys, inputs: encode(preprocessing, columns) };
}

export async function readLabelledSamples(
  db: Database,
  table: StoredTable,
  { preprocessing, label, classes }: Reading,
  splits: readonly Split[],
): Promise<LabelledSamples> {
  const positions = [matchLabel(label, table), ...matchColumns(preprocessing.features, table)];
  const {
    keys,
    columns: [cells = [], ...columns],
  } = await readRows(db, table.file, positions, splits);
  const find = categoryFinder(classes);
  const labels = Int32Array.from(cells, (cell) => (cell === null ? -1 : find(cell)));
  if (labels.includes(-1)) {
    const stranger = quote(String(cells[labels.indexOf(-1)] ?? ''));
    throw badInput(
      `${table.reference} has the label ${stranger}, but the model knows only ${quoteAll(classes)}. To test rows of other classes, pass them as --ood.`,
    );
  }
  return { keys, labels, inputs: encode(preprocessing, columns) };
}
