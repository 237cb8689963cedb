import { SPLITS, type Split, type StoredTable } from '@credence/contracts';

import { textAt, textsOf, type ColumnValues } from './cells.ts';
import { stored, type Database } from './database.ts';
import { hashKeyOf, readIndex, shuffleOf, type RowIndex } from './row-index.ts';
import { everyRow, gatherColumns } from './scan.ts';

export type Range = [start: number, end: number];

export interface Rows {
  /** Each row's position in the stored table. */
  positions: Uint32Array;
  /** The columns that were asked for, in that order. */
  columns: ColumnValues[];
  /** A function, because training has no use for millions of strings. */
  keys: () => string[];
  /** Absent unless the table's rows come in groups. */
  groupNames?: (string | null)[] | undefined;
}

/**
 * Reads some splits of a stored table, in an order that does not depend on that of the user's file.
 * @param range Keeps only these of the rows, which are a random sample.
 */
export async function readRows(
  db: Database,
  table: StoredTable,
  wantedColumns: number[],
  splits: readonly Split[],
  range?: Range,
): Promise<Rows> {
  const { rows, keyColumn } = table.profile;
  const index = await readIndex(table.index);
  const chosen = shuffledRows(index, splits).subarray(...(range ?? [0]));
  const places = new Int32Array(rows).fill(-1);
  for (let place = 0; place < chosen.length; place++) places[chosen[place]!] = place;

  const wanted = [...wantedColumns, table.group, keyColumn].filter(
    (each) => typeof each === 'number',
  );
  const typed = wanted.map((position) => ({
    ...table.profile.columns[position]!,
    position,
  }));
  const columns =
    typed.length === 0
      ? []
      : await gatherColumns(db, stored(table.values), typed, { rows: chosen.length, places });
  const ids = keyColumn === null ? undefined : (columns.pop() as string[]);
  const groups = table.group === undefined ? undefined : columns.pop();
  return {
    groupNames: groups && textsOf(groups),
    positions: chosen,
    columns,
    keys: () => ids ?? Array.from(chosen, (row) => hashKeyOf(index, row)),
  };
}

/** Every cell of the rows at these positions, as text. */
export async function readCells(
  db: Database,
  { values, profile }: StoredTable,
  positions: (number | undefined)[],
): Promise<((string | null)[] | null)[]> {
  const wanted = [...new Set(positions.filter((position) => position !== undefined))].toSorted(
    (a, b) => a - b,
  );
  const columns = await gatherColumns(
    db,
    `${stored(values)} WHERE file_row_number IN (${[-1, ...wanted].join()}) ORDER BY file_row_number`,
    profile.columns.map(({ type }, position) => ({ position, type })),
    everyRow(wanted.length),
  );
  return positions.map((position) =>
    position === undefined
      ? null
      : columns.map((column) => textAt(column, wanted.indexOf(position))),
  );
}

type Placed = Record<'pixels_at' | 'width' | 'height' | 'channels', number> & { digest: string };

/** Where the images of the rows at these positions are, and their hashes. */
export async function readPlacements(
  db: Database,
  { values }: StoredTable,
  positions: (number | undefined)[],
): Promise<(Placed | undefined)[]> {
  const found = await db.query<Placed & { position: number }>(`
    SELECT file_row_number::INTEGER AS position, pixels_at, width, height, channels, digest FROM ${stored(values)}
    WHERE file_row_number IN (${[-1, ...positions.map((position) => position ?? -1)].join()})
  `);
  const byPosition = new Map(found.map(({ position, ...placed }) => [position, placed]));
  return positions.map((position) => byPosition.get(position ?? -1));
}

function shuffledRows(index: RowIndex, splits: readonly Split[]): Uint32Array {
  const wanted = SPLITS.map((split) => splits.includes(split));
  // Each row becomes one 64-bit number, with its shuffle on top, so that the native sort can be used.
  const pairs = new Uint32Array(2 * index.splits.length);
  let count = 0;
  for (let row = 0; row < index.splits.length; row++) {
    if (!wanted[index.splits[row]!]) continue;
    pairs[2 * count] = row;
    pairs[2 * count++ + 1] = shuffleOf(index, row);
  }
  new BigUint64Array(pairs.buffer, 0, count).sort();
  return new Uint32Array(count).map((_, i) => pairs[2 * i]!);
}
