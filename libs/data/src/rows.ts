import type { Split } from '@credence/contracts';

import { literal, type Database } from './database.ts';

/** Null where a value is missing. */
export type Cell = number | string | null;

export interface Rows {
  keys: string[];
  /** The columns that were asked for, in that order. */
  columns: Cell[][];
}

/** Reads a stored table, in an order that does not depend on the order of the user's file. */
export async function readRows(
  db: Database,
  file: string,
  positions: number[],
  splits: readonly Split[],
): Promise<Rows> {
  const result = await db.connection.runAndReadAll(`
    SELECT key, ${positions.map((position) => `c${position}`).join()}
    FROM read_parquet(${literal(file)}, hive_partitioning = false)
    WHERE split IN (${splits.map(literal).join()}) ORDER BY shuffle, key
  `);
  const [keys = [], ...columns] = result.getColumns() as Cell[][];
  return { keys: keys as string[], columns: positions.map((_, i) => columns[i] ?? []) };
}
