import { hash } from 'node:crypto';

import { rowSize, type Split, type StoredTable } from '@credence/contracts';

import { stored, type Database } from './database.ts';
import type { Preprocessing } from './preprocessing.ts';
import { readRows } from './rows.ts';
import { readSamples, type Samples } from './samples.ts';

/**
 * How many of these rows a model was trained or stopped on. Rows are known by the values that the
 * model reads, so a renamed or reshaped copy is caught. A row that merely equals a fitted one, but
 * was itself held out under the same key, does not count.
 */
export async function countFittedRows(
  db: Database,
  samples: Samples,
  trainedOn: StoredTable,
  preprocessing: Preprocessing,
): Promise<number> {
  return countAmong(fingerprinted(samples), async (splits) =>
    fingerprinted(await readSamples(db, trainedOn, preprocessing, splits)),
  );
}

/** The same for images that are read at their own size, which are known by their stored pixels. */
export async function countFittedImages(
  db: Database,
  table: StoredTable,
  splits: readonly Split[],
  trainedOn: StoredTable,
): Promise<number> {
  return countAmong(await digested(db, table, splits), (its) => digested(db, trainedOn, its));
}

interface Fingerprinted extends Pick<Samples, 'keys'> {
  prints: string[];
}

async function countAmong(
  rows: Fingerprinted,
  readTrainedOn: (splits: Split[]) => Promise<Fingerprinted>,
): Promise<number> {
  const fitted = new Set((await readTrainedOn(['train', 'validation'])).prints);
  const rest = await readTrainedOn(['calibration', 'test']);
  const [restKeys, keys] = [rest.keys(), rows.keys()];
  const heldOut = new Map(rest.prints.map((print, row) => [restKeys[row], print]));
  return rows.prints.filter((print, row) => fitted.has(print) && heldOut.get(keys[row]) !== print)
    .length;
}

function fingerprinted({ keys, inputs: { shape, values } }: Samples): Fingerprinted {
  const width = rowSize({ shape });
  const prints = Array.from({ length: shape[0]! }, (_, row) =>
    hash('sha1', values.subarray(row * width, (row + 1) * width), 'base64'),
  );
  return { keys, prints };
}

async function digested(
  db: Database,
  table: StoredTable,
  splits: readonly Split[],
): Promise<Fingerprinted> {
  const { keys, positions } = await readRows(db, table, [], splits);
  const all = await db.query<{ digest: string }>(`SELECT digest FROM ${stored(table.values)}`);
  return { keys, prints: Array.from(positions, (position) => all[position]!.digest) };
}
