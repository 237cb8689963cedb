import type { Column } from '@credence/contracts';
import type { DuckDBDataChunk, DuckDBResult } from '@duckdb/node-api';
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

/** @param relation What would follow FROM. */
export async function gatherColumns(
  db: Database,
  relation: string,
  columns: { position: number; type: Column['type'] }[],
  { rows, places }: Selection,
): Promise<ColumnValues[]> {
  const select = columns.map(({ position, type }) =>
    type === 'number' ? `coalesce(c${position}, 'NaN')` : `c${position}`,
  );
  const results = columns.map(({ type }) =>
    type === 'number' ? new Float64Array(rows) : Array.from<string | null>({ length: rows }),
  );
  let start = 0;
  for await (const chunk of await db.connection.stream(
    `SELECT ${select.join()} FROM ${relation}`,
  )) {
    const to = places.subarray(start, (start += chunk.rowCount));
    for (const [i, result] of results.entries()) {
      if (Array.isArray(result)) {
        const texts = chunk.getColumnVector(i);
        for (let row = 0; row < to.length; row++)
          if (to[row]! >= 0) result[to[row]!] = texts.getItem(row) as string | null;
      } else {
        const numbers = numbersOf(chunk, i);
        for (let row = 0; row < to.length; row++)
          if (to[row]! >= 0) result[to[row]!] = numbers[row]!;
      }
    }
  }
  return results;
}

const ignore = (): void => {};

/** Has another thread fetch each chunk while the caller works on the one before. */
async function* readAhead(result: DuckDBResult): AsyncGenerator<DuckDBDataChunk> {
  let coming = result.fetchChunk();
  // The database must outlast its last fetch.
  await using _settled = { [Symbol.asyncDispose]: () => coming.then(ignore, ignore) };
  for (let chunk = await coming; chunk?.rowCount; chunk = await coming) {
    coming = result.fetchChunk();
    coming.catch(ignore);
    yield chunk;
  }
}

export interface Streamed {
  sql: string;
  /** Absent for a number. The values that a text column usually has, which then need no decoding. */
  usual?: string[] | undefined;
}

/** Some columns of a relation, a few thousand rows at a time and in order. */
export async function* streamColumns(
  db: Database,
  relation: string,
  columns: Streamed[],
): AsyncGenerator<ColumnValues[]> {
  const numbers = columns.map(({ sql, usual }) =>
    usual
      ? `coalesce(list_position([${usual.map(literal).join()}]::VARCHAR[], ${sql}), 0)::DOUBLE`
      : `coalesce((${sql})::DOUBLE, 'NaN')`,
  );
  const texts = columns.filter(({ usual }) => usual);
  const select = [...numbers, ...texts.map(({ sql }) => sql)];
  const result = await db.connection.stream(`SELECT ${select.join()} FROM ${relation}`);
  for await (const chunk of readAhead(result)) {
    let next = columns.length;
    yield columns.map(({ usual }, i) => {
      const values = numbersOf(chunk, i);
      return usual ? decoded(values, usual, chunk, next++) : values;
    });
  }
}

/** @param codes Each cell's place among the usual values, from 1, or 0 if it must be read from the chunk's `column`. */
function decoded(
  codes: Float64Array,
  usual: string[],
  chunk: DuckDBDataChunk,
  column: number,
): (string | null)[] {
  const cells = Array<string | null>(codes.length);
  for (let row = 0; row < codes.length; row++)
    cells[row] = codes[row]
      ? usual[codes[row]! - 1]!
      : (chunk.getColumnVector(column).getItem(row) as string | null);
  return cells;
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
