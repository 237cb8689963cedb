import type { Column } from '@credence/contracts';
import type { DuckDBDataChunk } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';

import type { ColumnValues } from './cells.ts';
import { literal, stored, type Database } from './database.ts';

// Moves whole columns from DuckDB into typed arrays, with no JavaScript value made for each cell.

/** A copy, with a buffer of its own. */
function bytesOf({ chunk, rowCount }: DuckDBDataChunk, column: number, width: number): Uint8Array {
  return duckdb.vector_get_data(duckdb.data_chunk_get_vector(chunk, column), rowCount * width);
}

const numbersOf = (chunk: DuckDBDataChunk, column: number): Float64Array =>
  new Float64Array(bytesOf(chunk, column, 8).buffer);

/** Fills `target` from a query with one column, of the same width and with no NULL. */
export async function scanInto<T extends Uint16Array | Float64Array | BigUint64Array>(
  db: Database,
  sql: string,
  target: T,
): Promise<T> {
  const bytes = new Uint8Array(target.buffer);
  let at = 0;
  for await (const chunk of await db.connection.stream(sql)) {
    bytes.set(bytesOf(chunk, 0, target.BYTES_PER_ELEMENT), at);
    at += chunk.rowCount * target.BYTES_PER_ELEMENT;
  }
  return target;
}

export interface Selection {
  rows: number;
  /** For each row of the relation, its place in the result, or -1. */
  places: Int32Array;
}

export const everyRow = (rows: number): Selection => ({
  rows,
  places: new Int32Array(rows).map((_, row) => row),
});

export interface Streamed {
  sql: string;
  /** Absent for a number. The values that a text column usually has, which then need no decoding. */
  usual?: string[] | undefined;
}

/** The columns, then for each with usual values the cell's place among them, from 1, or else 0. */
function scan(
  db: Database,
  relation: string,
  columns: Streamed[],
): AsyncGenerator<DuckDBDataChunk> {
  const cells = columns.map(({ sql, usual }) =>
    usual ? sql : `coalesce((${sql})::DOUBLE, 'NaN')`,
  );
  const codes = columns.flatMap(({ sql, usual = [] }) =>
    usual.length > 0
      ? `coalesce(list_position([${usual.map(literal).join()}], ${sql}), 0)::DOUBLE`
      : [],
  );
  return readAhead(db, `SELECT ${[...cells, ...codes].join()} FROM ${relation}`);
}

/** Of one chunk of a scan: a column's numbers, or a way to each of its texts. */
function readersOf(
  chunk: DuckDBDataChunk,
  columns: Streamed[],
): (Float64Array | ((row: number) => string | null))[] {
  let next = columns.length;
  return columns.map(({ usual }, i) => {
    if (!usual) return numbersOf(chunk, i);
    const codes = usual.length > 0 ? numbersOf(chunk, next++) : undefined;
    return (row) =>
      codes?.[row]
        ? usual[codes[row] - 1]!
        : (chunk.getColumnVector(i).getItem(row) as string | null);
  });
}

/** With no more rows, decoding them all is quicker than planning a search for the usual values. */
const FEW_ROWS = 5000;

/** @param relation What would follow FROM. */
export async function gatherColumns(
  db: Database,
  relation: string,
  columns: (Pick<Column, 'type'> & Partial<Pick<Column, 'commonest'>> & { position: number })[],
  { rows, places }: Selection,
): Promise<ColumnValues[]> {
  const isLong = places.length > FEW_ROWS;
  const streamed = columns.map(({ position, type, commonest = [] }) => {
    const usual = isLong ? commonest.map(({ value }) => value) : [];
    return { sql: `c${position}`, usual: type === 'text' ? usual : undefined };
  });
  const results = streamed.map(({ usual }) =>
    usual ? Array<string | null>(rows).fill(null) : new Float64Array(rows),
  );
  let start = 0;
  for await (const chunk of scan(db, relation, streamed)) {
    const to = places.subarray(start, (start += chunk.rowCount));
    for (const [i, from] of readersOf(chunk, streamed).entries())
      if (typeof from === 'function') placeTexts(from, to, results[i] as (string | null)[]);
      else placeNumbers(from, to, results[i] as Float64Array);
  }
  return results;
}

function placeTexts(
  from: (row: number) => string | null,
  to: Int32Array,
  result: (string | null)[],
): void {
  for (let row = 0; row < to.length; row++) if (to[row]! >= 0) result[to[row]!] = from(row);
}

function placeNumbers(from: Float64Array, to: Int32Array, result: Float64Array): void {
  for (let row = 0; row < to.length; row++) if (to[row]! >= 0) result[to[row]!] = from[row]!;
}

const ignore = (): void => {};

/** Has another thread fetch each chunk while the caller works on the one before. */
async function* readAhead(db: Database, sql: string): AsyncGenerator<DuckDBDataChunk> {
  const result = await db.connection.stream(sql);
  let coming = result.fetchChunk();
  // The database must outlast its last fetch.
  await using _settled = { [Symbol.asyncDispose]: () => coming.then(ignore, ignore) };
  for (let chunk = await coming; chunk?.rowCount; chunk = await coming) {
    coming = result.fetchChunk();
    coming.catch(ignore);
    yield chunk;
  }
}

/** Some columns of a relation, a few thousand rows at a time and in order. */
export async function* streamColumns(
  db: Database,
  relation: string,
  columns: Streamed[],
): AsyncGenerator<ColumnValues[]> {
  for await (const chunk of scan(db, relation, columns))
    yield readersOf(chunk, columns).map((from) => {
      if (typeof from !== 'function') return from;
      const cells = Array<string | null>(chunk.rowCount);
      for (let row = 0; row < cells.length; row++) cells[row] = from(row);
      return cells;
    });
}

/** For each row, which of the lists of spellings its cell is in. */
export function codesOf(
  db: Database,
  { path, rows }: { path: string; rows: number },
  i: number,
  lists: string[][],
): Promise<Uint16Array> {
  const cases = lists.flatMap((spellings, code) =>
    spellings.map((spelling) => `WHEN ${literal(spelling)} THEN ${code}`),
  );
  return scanInto(
    db,
    `SELECT (CASE c${i} ${cases.join(' ')} END)::USMALLINT FROM ${stored(path)}`,
    new Uint16Array(rows),
  );
}
