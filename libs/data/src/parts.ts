import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';

import { appendColumns, type ColumnAppender } from './append.ts';
import type { ColumnValues } from './cells.ts';
import { literal, openDatabase } from './database.ts';
import type { ExportFormat } from './export.ts';

const PART_BYTES = 2 ** 22;

/** Some rows, and what to write of them. Every piece of one file selects the same. */
export interface Piece {
  columns: ColumnValues[];
  select(): string;
}

/** Going by its first cell. */
const bytesOf = (column: ColumnValues): number =>
  column.length * (8 + (typeof column[0] === 'string' ? column[0].length : 0));

/** Writes a file in flat memory. DuckDB's threads write each part of it while this one makes the next. */
export async function writeInParts(
  pieces: AsyncIterable<Piece>,
  format: ExportFormat,
  target: string,
): Promise<void> {
  // Its own, because a dropped table stays in memory while any older query there is streaming.
  using db = await openDatabase();
  const [filling, writing] = [db.connection, await db.connect()];
  // A part is one task, and the thread that asked for it would spin while another did it.
  await writing.run('SET threads = 1');
  const paths: string[] = [];
  let part: { table: string; select: string; appender: ColumnAppender; bytes: number } | undefined;
  let written: Promise<void> = Promise.resolve();
  // The database must outlast its last query, even after a failure.
  await using _settled = { [Symbol.asyncDispose]: () => written.catch(() => {}) };

  async function write(
    table: string,
    select: string,
    path: string,
    isFirst: boolean,
  ): Promise<void> {
    const options = format === 'csv' ? `csv, HEADER ${isFirst}` : format;
    await writing.run(
      `COPY (SELECT ${select} FROM ${table}) TO ${literal(path)} (FORMAT ${options}); DROP TABLE ${table}`,
    );
    if (format !== 'csv') return;
    await writeFile(target, createReadStream(path, { highWaterMark: 2 ** 22 }), {
      flag: isFirst ? 'w' : 'a',
    });
    await rm(path);
  }
  async function endPart(): Promise<void> {
    if (!part) return;
    part.appender.close();
    await written;
    paths.push(db.scratchFile());
    written = write(part.table, part.select, paths.at(-1)!, paths.length === 1);
    written.catch(() => {});
    part = undefined;
  }

  for await (const piece of pieces) {
    const { columns } = piece;
    const table = `part${paths.length}`;
    part ??= {
      table,
      select: piece.select(),
      appender: await appendColumns(filling, table, columns),
      bytes: 0,
    };
    part.appender.add(columns);
    for (const column of columns) part.bytes += bytesOf(column);
    if (part.bytes >= PART_BYTES) await endPart();
  }
  await endPart();
  await written;
  if (format === 'csv') return;
  await writing.run(
    `COPY (FROM read_parquet([${paths.map(literal).join()}], hive_partitioning = false)) TO ${literal(target)} (FORMAT parquet)`,
  );
}
