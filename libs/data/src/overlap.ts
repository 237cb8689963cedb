import { hash } from 'node:crypto';

import { rowSize, type StoredTable } from '@credence/contracts';

import type { Database } from './database.ts';
import type { Preprocessing } from './preprocessing.ts';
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
  const fitted = new Set(
    fingerprints(await readSamples(db, trainedOn, preprocessing, ['train', 'validation'])),
  );
  const rest = await readSamples(db, trainedOn, preprocessing, ['calibration', 'test']);
  const [restKeys, keys] = [rest.keys(), samples.keys()];
  const heldOut = new Map(fingerprints(rest).map((print, row) => [restKeys[row], print]));
  return fingerprints(samples).filter(
    (print, row) => fitted.has(print) && heldOut.get(keys[row]) !== print,
  ).length;
}

function fingerprints({ inputs: { shape, values } }: Samples): string[] {
  const width = rowSize({ shape });
  return Array.from({ length: shape[0]! }, (_, row) =>
    hash('sha1', values.subarray(row * width, (row + 1) * width), 'base64'),
  );
}
