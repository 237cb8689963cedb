import { mkdtempDisposableSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';

import {
  DuckDBInstance,
  quotedString,
  type DuckDBConnection,
  type DuckDBValue,
} from '@duckdb/node-api';

export { quotedIdentifier as identifier } from '@duckdb/node-api';

/** A NUL in the text would end the query there. */
export const literal = (text: string): string =>
  text.includes('\0')
    ? `(${text.split('\0').map(quotedString).join(' || chr(0) || ')})`
    : quotedString(text);

/** A scratch DuckDB. Columns go by position (`c0`, `c1`), so users' names stay out of its SQL. */
export interface Database extends Disposable {
  connection: DuckDBConnection;
  query<Row = never>(sql: string, values?: DuckDBValue[]): Promise<Row[]>;
  /** @param source What would follow FROM. */
  count(source: string): Promise<number>;
  /** Another connection, since a query on one ends any that is streaming there. */
  connect(): Promise<DuckDBConnection>;
  /** A new path in a folder that goes when the database does. */
  scratchFile(): string;
}

export async function openDatabase(): Promise<Database> {
  const folder = mkdtempDisposableSync(join(tmpdir(), 'credence-duckdb-'));
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
    // Gives a query's memory back soon after it ends, and so before the large arrays are made.
    allocator_background_threads: 'true',
    temp_directory: join(folder.path, 'spill'),
  });
  const connection = await instance.connect();
  await connection.run(`
    SET TimeZone = 'UTC'; SET enable_progress_bar = true; SET enable_progress_bar_print = false;
    -- These lift work out of CASE branches, and so do for every cell what few cells need.
    SET disabled_optimizers = 'in_clause,common_subexpressions';
  `);
  let files = 0;
  const others = new DisposableStack();
  return {
    connection,
    query: async <Row>(sql: string, values?: DuckDBValue[]) =>
      (await connection.runAndReadAll(sql, values)).getRowObjectsJS() as Row[],
    count: async (source) =>
      Number((await connection.runAndReadAll(`SELECT count(*) FROM ${source}`)).value(0, 0)),
    async connect() {
      return others.adopt(await instance.connect(), (other) => other.closeSync());
    },
    scratchFile: () => join(folder.path, String(files++)),
    [Symbol.dispose]() {
      others.dispose();
      connection.closeSync();
      instance.closeSync();
      folder.remove();
    },
  };
}

/** One of our own Parquet files, as a relation that also has `file_row_number`. */
export const stored = (path: string): string =>
  `read_parquet(${quotedString(path)}, hive_partitioning = false, file_row_number = true)`;

/** Trying for larger dictionaries costs more time than their bytes save. */
export const QUICK_PARQUET = 'FORMAT parquet, DICTIONARY_SIZE_LIMIT 4096, WRITE_BLOOM_FILTER false';

export async function store(
  db: Database,
  query: string,
  columns: number,
  path: string,
): Promise<void> {
  // A row group is held in memory whole, so a wide table needs short ones.
  const groupRows = Math.ceil(300_000 / Math.sqrt(columns));
  // With no limit, DuckDB reads further and further ahead of its writing.
  await db.query(`SET memory_limit = '${200 + availableParallelism() * (200 + 2 * columns)}MB'`);
  await db.query(`
    COPY (${query}) TO ${quotedString(path)}
      (${QUICK_PARQUET}, KV_METADATA {credence_format: '1'}, ROW_GROUP_SIZE ${groupRows})
  `);
}

/** The value of each aggregate. They go a few at a time, as planning a query is quadratic in their number. */
export async function aggregate(
  db: Database,
  expressions: string[],
  relation: string,
): Promise<DuckDBValue[]> {
  const values: DuckDBValue[] = [];
  for (let start = 0; start < expressions.length; start += 150) {
    const sql = `SELECT ${expressions.slice(start, start + 150).join()} FROM ${relation}`;
    values.push(...(await db.connection.runAndReadAll(sql)).getRows()[0]!);
  }
  return values;
}

export const columnsUpTo = (count: number): string[] =>
  Array.from({ length: count }, (_, i) => `c${i}`);
