import { hash } from 'node:crypto';

import { rowSize, type Split, type StoredTable } from '@credence/contracts';

import { stored, type Database } from './database.ts';
import type { Preprocessing } from './preprocessing.ts';
import { readRows } from './rows.ts';
import { readSamples, type Samples } from './samples.ts';

/** The training rows may be too many to hold. */
const PART_VALUES = 2 ** 25;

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
  const size = Math.ceil(PART_VALUES / rowSize(samples.inputs));
  return countAmong(fingerprinted(samples), async function* (splits) {
    const rows = splits.reduce((sum, split) => sum + trainedOn.profile.splits[split], 0);
    for (let start = 0; start < rows; start += size)
      yield fingerprinted(
        await readSamples(db, trainedOn, preprocessing, splits, [start, start + size]),
      );
  });
}

/** The same for images that are read at their own size, which are known by their stored pixels. */
export async function countFittedImages(
  db: Database,
  table: StoredTable,
  splits: readonly Split[],
  trainedOn: StoredTable,
): Promise<number> {
  return countAmong(await digested(db, table, splits), async function* (its) {
    yield await digested(db, trainedOn, its);
  });
}

interface Fingerprinted extends Pick<Samples, 'keys'> {
  prints: string[];
}

async function countAmong(
  rows: Fingerprinted,
  readTrainedOn: (splits: Split[]) => AsyncIterable<Fingerprinted>,
): Promise<number> {
  const [wanted, fitted] = [new Set(rows.prints), new Set<string>()];
  for await (const { prints } of readTrainedOn(['train', 'validation']))
    for (const print of prints) if (wanted.has(print)) fitted.add(print);
  const heldOut = new Map<string | undefined, string>();
  for await (const { prints, keys } of readTrainedOn(['calibration', 'test']))
    for (const [row, key] of keys().entries())
      if (fitted.has(prints[row]!)) heldOut.set(key, prints[row]!);
  const keys = rows.keys();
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
