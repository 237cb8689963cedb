// The tasks that read a dataset. They are loaded apart, as they need DuckDB.
import { join } from 'node:path';

import { findColumn, SPLITS, type StoredTable } from '@credence/contracts';
import {
  exportTable,
  openDatabase,
  readCells,
  readPlacements,
  readRows,
  spelledAlike,
  textAt,
  type Database,
  type ExportFormat,
} from '@credence/data/tables';

import type { TableSource } from './analysts.ts';

const placed = (folder: string, table: StoredTable): StoredTable => ({
  ...table,
  values: join(folder, table.values),
  index: join(folder, table.index),
});

/** One column's cell in each row with one of these ids. */
export async function valuesOf(
  folder: string,
  table: StoredTable,
  column: string,
  ids: string[],
): Promise<(string | null)[]> {
  using db = await openDatabase();
  const position = findColumn(
    table.profile.columns.map(({ name }) => name),
    column,
    'groups',
  );
  const { keys, columns } = await readRows(db, placed(folder, table), [position], SPLITS);
  const places = new Map(keys().map((key, row) => [key, row]));
  return spelledAlike(ids.map((id) => textAt(columns[0]!, places.get(id)!)));
}

async function positionsOf(
  db: Database,
  table: StoredTable,
  ids: string[],
): Promise<(number | undefined)[]> {
  const { keys, positions } = await readRows(db, table, [], SPLITS);
  const places = new Map(keys().map((key, row) => [key, positions[row]!]));
  return ids.map((id) => places.get(id));
}

/** All the cells of each such row, in the order of the dataset's columns. */
export async function cells(
  folder: string,
  { table, ids }: TableSource & { ids: string[] },
): Promise<((string | null)[] | null)[]> {
  using db = await openDatabase();
  const stored = placed(folder, table);
  return await readCells(db, stored, await positionsOf(db, stored, ids));
}

/** Where each such row's image is among the dataset's pixels. */
export async function placements(
  folder: string,
  { table, ids }: TableSource & { ids: string[] },
): ReturnType<typeof readPlacements> {
  using db = await openDatabase();
  const stored = placed(folder, table);
  return await readPlacements(db, stored, await positionsOf(db, stored, ids));
}

export async function exportRows(
  folder: string,
  { table, format, target }: TableSource & { format: ExportFormat; target: string },
): Promise<void> {
  using db = await openDatabase();
  await exportTable(db, placed(folder, table), format, target);
}
