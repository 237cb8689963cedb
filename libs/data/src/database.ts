import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { DuckDBInstance, type DuckDBConnection, type DuckDBValue } from '@duckdb/node-api';

/** A scratch DuckDB. Columns go by position (`c0`, `c1`), so users' names never enter its SQL. */
export interface Database extends Disposable {
  connection: DuckDBConnection;
  query<Row = never>(sql: string, values?: DuckDBValue[]): Promise<Row[]>;
  /** @param source What would follow FROM. */
  count(source: string): Promise<number>;
}

export async function openDatabase(): Promise<Database> {
  const spill = mkdtempDisposableSync(join(tmpdir(), 'credence-duckdb-'));
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: spill.path,
  });
  const connection = await instance.connect();
  return {
    connection,
    query: async <Row>(sql: string, values?: DuckDBValue[]) =>
      (await connection.runAndReadAll(sql, values)).getRowObjectsJS() as Row[],
    count: async (source) =>
      Number((await connection.runAndReadAll(`SELECT count(*) FROM ${source}`)).value(0, 0)),
    [Symbol.dispose]() {
      connection.closeSync();
      instance.closeSync();
      spill.remove();
    },
  };
}

export { quotedIdentifier as identifier, quotedString as literal } from '@duckdb/node-api';
