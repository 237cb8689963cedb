import { appendColumns, type ColumnAppender } from '../append.ts';
import type { ColumnValues } from '../cells.ts';
import { identifier, literal, openDatabase, QUICK_PARQUET } from '../database.ts';
import type { Scored } from './answers.ts';
import { sheetOf, type Cells, type Field } from './fields.ts';

const PART_BYTES = 2 ** 23;

interface Part {
  table: string;
  select: string;
  appender: ColumnAppender;
  bytes: number;
}

const columnsOf = (cells: Cells): ColumnValues[] =>
  cells.kind === 'set' ? (cells.members ?? []) : cells.values ? [cells.values] : [];

/** @param columns The names of `columnsOf` in the table. */
function sqlOf(cells: Cells, columns: string[]): string {
  const [column] = columns;
  switch (cells.kind) {
    case 'coded':
      return column
        ? `[${cells.texts.map(literal).join()}][${column}::INTEGER + 1]`
        : 'NULL::VARCHAR';
    case 'set': {
      const each = columns.map(
        (is, c) => `CASE WHEN ${is} = 1 THEN ${literal(cells.texts[c]!)} END`,
      );
      return column ? `list_filter([${each.join()}], lambda x: x IS NOT NULL)` : 'NULL::VARCHAR[]';
    }
    case 'whole':
      return `${column}::BIGINT`;
    case 'exact':
    case 'short':
    case 'text':
      return column ?? 'NULL::DOUBLE';
  }
}

/** From a table of the fields' columns, `c0`, `c1` and so on, whose last is the error. */
function selectionOf(fields: Field[]): string {
  const error = `c${fields.flatMap(columnsOf).length - 1}`;
  let next = 0;
  const selected = fields.map((field) => {
    const sql = sqlOf(
      field,
      columnsOf(field).map(() => `c${next++}`),
    );
    return `${field.isAnswer ? `CASE WHEN ${error} IS NULL THEN ${sql} END` : sql} AS ${identifier(field.name)}`;
  });
  return selected.join();
}

/** Going by its first cell. */
const bytesOf = (column: ColumnValues): number =>
  column.length * (8 + (typeof column[0] === 'string' ? column[0].length : 0));

/** Writes a file in flat memory. Another thread writes each part of it while this one makes the next. */
export async function writeParquet(batches: AsyncIterable<Scored>, target: string): Promise<void> {
  // Its own, because a dropped table stays in memory while any older query there is streaming.
  using db = await openDatabase();
  const [filling, writing] = [db.connection, await db.connect()];
  // A part is one task, and the thread that asked for it would spin while another did it.
  await writing.run('SET threads = 1');
  const paths: string[] = [];
  let part: Part | undefined;
  let written: Promise<void> = Promise.resolve();
  // The database must outlast its last query, even after a failure.
  await using _settled = { [Symbol.asyncDispose]: () => written.catch(() => {}) };

  async function write({ table, select }: Part, path: string): Promise<void> {
    await writing.run(
      `COPY (SELECT ${select} FROM ${table}) TO ${literal(path)} (${QUICK_PARQUET}, COMPRESSION uncompressed); DROP TABLE ${table}`,
    );
  }
  async function endPart(): Promise<void> {
    if (!part) return;
    part.appender.close();
    await written;
    paths.push(db.scratchFile());
    written = write(part, paths.at(-1)!);
    written.catch(() => {});
    part = undefined;
  }

  for await (const batch of batches) {
    const { fields } = sheetOf(batch);
    const columns = fields.flatMap(columnsOf);
    const table = `part${paths.length}`;
    part ??= {
      table,
      select: selectionOf(fields),
      appender: await appendColumns(filling, table, columns),
      bytes: 0,
    };
    part.appender.add(columns);
    for (const column of columns) part.bytes += bytesOf(column);
    if (part.bytes >= PART_BYTES) await endPart();
  }
  await endPart();
  await written;
  await writing.run(
    `COPY (FROM read_parquet([${paths.map(literal).join()}], hive_partitioning = false)) TO ${literal(target)} (${QUICK_PARQUET})`,
  );
}
