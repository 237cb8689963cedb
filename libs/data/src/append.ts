import { DOUBLE, DuckDBDataChunk, VARCHAR, type DuckDBConnection } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';

import type { ColumnValues } from './cells.ts';

export interface ColumnAppender {
  /** Takes at most DuckDB's 2,048 rows at a time. */
  add(columns: ColumnValues[]): void;
  close(): void;
}

/** Makes a table of `c0`, `c1` and so on, typed like `examples`, and fills it with no call for each number. */
export async function appendColumns(
  connection: DuckDBConnection,
  table: string,
  examples: ColumnValues[],
): Promise<ColumnAppender> {
  const types = examples.map((values) => (Array.isArray(values) ? VARCHAR : DOUBLE));
  await connection.run(
    `CREATE TABLE ${table} (${types.map((type, i) => `c${i} ${type.toString()}`).join()})`,
  );
  const appender = await connection.createAppender(table);
  const chunk = DuckDBDataChunk.create(types);
  return {
    add(columns) {
      chunk.reset();
      chunk.rowCount = columns[0]!.length;
      for (const [i, values] of columns.entries()) {
        const vector = duckdb.data_chunk_get_vector(chunk.chunk, i);
        if (Array.isArray(values)) fillTexts(vector, values);
        else
          duckdb.copy_data_to_vector(
            vector,
            0,
            values.buffer as ArrayBuffer,
            values.byteOffset,
            values.byteLength,
          );
      }
      appender.appendDataChunk(chunk);
    },
    close: () => appender.closeSync(),
  };
}

function fillTexts(vector: duckdb.Vector, texts: (string | null)[]): void {
  // A bit for each row, in whole 64-bit words.
  const present = new Uint8Array(8 * Math.ceil(texts.length / 64));
  for (let row = 0; row < texts.length; row++) {
    if (texts[row] === null) continue;
    duckdb.vector_assign_string_element(vector, row, texts[row]!);
    present[row >>> 3]! |= 1 << (row & 7);
  }
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, present.buffer, 0, present.length);
}
