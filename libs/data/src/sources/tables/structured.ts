import { openAsBlob } from 'node:fs';

import { badInput, LIMITS, messageOf, pastLimit } from '@credence/contracts';

import { columnsUpTo, literal, type Database } from '../../database.ts';
import { transcode } from '../formats.ts';
import type { Source } from '../source.ts';
import { nameColumns } from './layout.ts';

/** pandas saves its row labels under such a name. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

export async function openParquet(db: Database, path: string): Promise<Source> {
  const relation = `read_parquet(${literal(path)}, hive_partitioning = false)`;
  const source = await open(db, relation, (column) => `${column}::VARCHAR`, 'Parquet');
  // A few bytes of Parquet can describe any number of rows.
  if ((await db.count(relation)) > LIMITS.rows) throw pastLimit('The table', LIMITS.rows, 'rows');
  return source;
}

/** An array of objects, or an object on each line. */
export async function openJson(db: Database, path: string): Promise<Source> {
  // DuckDB would refuse a byte-order mark.
  const plain = db.scratchFile();
  await transcode(path, 'utf8', plain);
  // DuckDB takes an array that stops between two rows for a whole one.
  const text = await openAsBlob(plain);
  const [start, end] = await Promise.all([text.slice(0, 256).text(), text.slice(-4096).text()]);
  if (/^\s*\[/.test(start) && !/\]\s*$/.test(end))
    throw badInput('The JSON is cut short: its array never ends.');
  // With no depth, DuckDB guesses no types, and so no order of day and month.
  const relation = `read_json(${literal(plain)}, records = true, maximum_depth = 1, sample_size = -1,
    map_inference_threshold = -1, field_appearance_threshold = 0, hive_partitioning = false)`;
  return open(db, relation, (column) => `${column} ->> '$'`, 'JSON with an object for each row');
}

async function open(
  db: Database,
  relation: string,
  asText: (column: string) => string,
  format: string,
): Promise<Source> {
  const described = await db
    .query<{ column_name: string }>(`DESCRIBE FROM ${relation}`)
    .catch((error: unknown) => {
      throw unreadable(format, messageOf(error));
    });
  const columns = columnsUpTo(described.length);
  const kept = [...described.keys()].filter((i) => !PANDAS_INDEX.test(described[i]!.column_name));
  return {
    names: nameColumns(kept.map((i) => described[i]!.column_name.trim())),
    sql: `SELECT ${kept.map((from, to) => `${asText(columns[from]!)} AS c${to}`).join()} FROM ${relation} t(${columns.join()})`,
    typed: true,
    strictRows: true,
    warnings: [],
  };
}

/** Keeps DuckDB's first sentence, without the path of our copy. */
export function unreadable(format: string, message: string): Error {
  const [cause = ''] = message
    .replaceAll(/ ?(in )?(file )?["']\/.*?["'](?=[,: ]|$)/gim, '')
    .split(/\.\s|\n/);
  return badInput(`The file cannot be read as ${format}. ${cause}.`);
}
