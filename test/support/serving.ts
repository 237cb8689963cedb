import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { traced } from '@credence/compute/native';
import { DEFAULT_OPERATING_POINT, scoringOptions, servedPoint } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { openScorable } from '@credence/data/scoring';
import { evaluateBundle, fitBundle } from '@credence/methods';
import {
  answerQuestions,
  createOnlineResponder,
  createResponder,
  scoreFile,
} from '@credence/methods/serving';

import { rowsOf, scratchPath } from './files.ts';

export const POINT = servedPoint.parse(DEFAULT_OPERATING_POINT);

export async function trained(dataset, method = 'reconstruction-net', options = {}, base?) {
  using db = await openDatabase();
  return await fitBundle(
    { db, executor: traced },
    {
      dataset,
      method,
      options: { epochs: 5, ...options },
      seed: 1,
      base: base && { reference: 'base@1', bundle: base },
    },
  );
}

/** The stored predictions for every row of a dataset, by its first cell: an id, or an image's path. */
export async function evaluatedRows(bundle, dataset) {
  const folder = scratchPath();
  mkdirSync(folder);
  const target = join(folder, 'predictions.parquet');
  const request = { trainedOn: dataset, dataset, split: 'all', ood: [], operatingPoint: POINT };
  using db = await openDatabase();
  await evaluateBundle({ db, executor: traced }, bundle, request, target);
  const rows = await db.query('FROM read_parquet(?) WHERE ood IS NULL', [target]);
  const names = new Map((await rowsOf(dataset)).map(({ key, cells }) => [key, cells[0]]));
  return new Map(rows.map((row) => [names.get(row.id), row]));
}

export async function asked(bundle, questions, { explain = false, point = POINT } = {}) {
  using responder = createOnlineResponder(traced, bundle);
  return await answerQuestions(responder, { questions, point, explain });
}

/** `rows` are parsed JSON or Parquet, or the lines of a CSV file. */
export async function scored(
  bundle,
  content,
  { format = 'json', target = scratchPath(), ...options } = {},
) {
  const file = scratchPath();
  writeFileSync(file, content);
  using db = await openDatabase();
  using responder = createResponder(traced, bundle);
  const job = {
    reference: 'm@1',
    point: POINT,
    options: scoringOptions.parse({ format, ...options }),
  };
  const scorable = await openScorable(db, file, bundle.preprocessing, job.options, () => {});
  const summary = await scoreFile(responder, scorable, job, target);
  const text = readFileSync(target, 'utf8');
  const rows =
    format === 'parquet'
      ? await db.query('FROM read_parquet(?)', [target])
      : format === 'json'
        ? JSON.parse(text)
        : text.trimEnd().split('\n');
  return { summary, rows };
}

/** A plain CSV file's rows, with their cells as text. */
export function recordsOf(csv: string) {
  const [head, ...lines] = csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(cells.map((cell, i) => [head[i], cell])));
}

export const withIds = (csv: string) =>
  csv
    .trim()
    .split('\n')
    .map((line, row) => `${row === 0 ? 'id' : `00${row}`},${line}`)
    .join('\n');
