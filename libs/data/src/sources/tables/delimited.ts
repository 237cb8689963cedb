import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';

import { badInput, plural, quote } from '@credence/contracts';

import { columnsUpTo, literal } from '../../database.ts';
import type { Intake, Source } from '../source.ts';
import { detectLayout, NOT_UTF8 } from './layout.ts';

export async function openDelimited(
  { db, options, tidyLines }: Intake,
  original: string,
  known?: string,
): Promise<Source> {
  const path = tidyLines ? await withTidyLines(original, db.scratchFile()) : original;
  const { separator, skippedLines, hasHeader, names, warnings } = await detectLayout(
    path,
    options.label,
    known,
  );
  const columns = columnsUpTo(names.length).map((column) => `${column}: 'VARCHAR'`);
  // DuckDB's looser modes drop or merge rows in silence.
  const sql = `
    FROM read_csv(
      ${literal(path)}, auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false,
      delim = ${literal(separator)}, quote = '"', escape = '"', skip = ${skippedLines}, header = ${hasHeader},
      columns = {${columns.join()}}
    )`;
  return { names, sql, warnings };
}

/** Every line keeps its number. Latin-1 passes each byte through unchanged. */
async function withTidyLines(path: string, target: string): Promise<string> {
  async function* lines(): AsyncGenerator<string> {
    for await (const line of createInterface({
      input: createReadStream(path, 'latin1'),
      crlfDelay: Infinity,
    })) {
      yield /^[ \t]*$/.test(line) ? '\n' : `${line}\n`;
    }
  }
  await pipeline(lines, createWriteStream(target, 'latin1'));
  return target;
}

/** Whether DuckDB stopped at mixed line ends, or at a line of nothing but spaces. */
export const needsTidyLines = (message: string): boolean =>
  /state machine|Original Line:\s*\nExpected/.test(message);

/** Says what DuckDB found wrong with a delimited file. Its own advice is to loosen its checks. */
export function explainDelimited(message: string): Error | undefined {
  const [, line, text = ''] = /Line: (\d+)\nOriginal Line: \s*(.*)/.exec(message) ?? [];
  const where = `Line ${line} (${quote(text)})`;
  const [, expected, found] = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(message) ?? [];
  if (expected) {
    const fields =
      Number(found) > Number(expected) ? 'too many fields' : plural(Number(found), 'field');
    return badInput(
      `${where} has ${fields}, but the table has ${expected} columns. Correct or remove it.`,
    );
  }
  if (message.includes('Invalid unicode')) return badInput(NOT_UTF8);
  if (message.includes('unterminated quote')) {
    return badInput(
      `${where} has a quotation mark out of place. Write "" for one inside a quoted cell.`,
    );
  }
  if (message.includes('Maximum line size'))
    return badInput('A line is past the limit of 2,000,000 bytes.');
  if (message.includes('state machine'))
    return badInput('The file has a stray quotation mark. Save it again as CSV.');
  return undefined;
}
