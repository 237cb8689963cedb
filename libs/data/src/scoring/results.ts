import { appendFile, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';

import type { ResultFormat } from '@credence/contracts';
import { pMapIterable } from 'p-map';

import type { Scored } from './answers.ts';
import { sheetOf } from './fields.ts';
import { writeParquet } from './parquet.ts';

/** Beside this file, both in the source and in the worker's bundle. */
const SCRIBE = new URL(`scribe${extname(import.meta.filename)}`, import.meta.url);
/** How many batches the model may be ahead of the file. */
const AHEAD = 8;

/** Every row is written, in order. One with no answer has its `error`. */
export async function writeResults(
  batches: AsyncGenerator<Scored>,
  format: ResultFormat,
  path: string,
): Promise<void> {
  if (format === 'parquet') return writeParquet(batches, path);
  // After a failure, a batch may still be on its way from a database that is about to close.
  await using source = batches;
  const { Piscina } = await import('piscina');
  await using scribe = new Piscina<object, Uint8Array>({
    filename: SCRIBE.href,
    name: format,
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: AHEAD,
  });
  const textOf = (batch: Scored): Promise<Uint8Array> =>
    scribe.run(format === 'csv' ? { ...sheetOf(batch), isFirst: batch.first === 1 } : batch);
  await writeFile(path, pMapIterable(source, textOf, { concurrency: AHEAD }));
  if (format === 'json') await appendFile(path, '\n]\n');
}
