import { writeFile } from 'node:fs/promises';

import type { ResultFormat } from '@credence/contracts';

import { writeInParts, type Piece } from '../parts.ts';
import { answerAt, type Answers } from './answers.ts';
import { flatten } from './flat.ts';

export interface Scored {
  /** The number of its first row in the file, counted from 1. */
  first: number;
  ids: (string | null)[] | undefined;
  version: string;
  answers: Answers;
}

/** Every row is written, in order. One with no answer has its `error`. */
export const writeResults = (
  batches: AsyncIterable<Scored>,
  format: ResultFormat,
  path: string,
): Promise<void> =>
  format === 'json'
    ? writeFile(path, asJson(batches))
    : writeInParts(asPieces(batches, format === 'csv'), format, path);

async function* asPieces(batches: AsyncIterable<Scored>, csv: boolean): AsyncGenerator<Piece> {
  for await (const batch of batches) yield flatten(batch, csv);
}

/** An array with a line for each row, so that it can be read a line at a time too. */
async function* asJson(batches: AsyncIterable<Scored>): AsyncGenerator<string> {
  for await (const { first, ids, version, answers } of batches) {
    const lines = Array.from({ length: answers.rows }, (_, row) => {
      const error = answers.faults.get(row);
      const said = error ? { prediction: null, verdict: null, error } : answerAt(answers, row);
      return JSON.stringify({ row: first + row, id: ids?.[row], ...said, version });
    });
    yield `${first === 1 ? '[' : ','}\n${lines.join(',\n')}`;
  }
  yield '\n]\n';
}
