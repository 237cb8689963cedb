import { indexOfName, type Column, type StoredTable } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import { readIndex } from '../row-index.ts';
import { scanInto } from '../scan.ts';
import { firstEquals } from './equals.ts';

/** In place of a split, for a row that has none yet. */
export const OPEN = 255;

type Typed = Pick<Column, 'name' | 'type'>;

/** What tells a table's rows apart: some of its columns or, with none, its images' pixels. */
export interface Identified {
  path: string;
  rows: number;
  columns: Typed[];
  by: number[] | 'pixels';
}

/** A 64-bit hash for each row, as two words. */
export async function hashRows(
  db: Database,
  { path, rows, columns, by }: Identified,
): Promise<Uint32Array> {
  // Letter case tells ids apart, but not categories.
  const value = (i: number): string =>
    columns[i]!.type === 'text' && by.length > 1 ? `lower(c${i})` : `c${i}`;
  const values = by === 'pixels' ? ['digest', 'width'] : by.map(value);
  const hashes = await scanInto(
    db,
    `SELECT hash(${['0', ...values].join()}) FROM ${stored(path)}`,
    new BigUint64Array(rows),
  );
  return new Uint32Array(hashes.buffer);
}

/**
 * The split that each row had in an earlier version, or OPEN. Both tables are hashed afresh, on the
 * columns that they share, so rows are still known after columns are added, removed or moved.
 * @param ways The ways to tell the table's rows apart, best first: an earlier version may lack its ids.
 */
export async function recallSplits(
  db: Database,
  ways: [Identified, ...Identified[]],
  earlier: StoredTable[],
): Promise<Uint8Array> {
  const [table] = ways;
  const known = new Uint8Array(table.rows).fill(OPEN);
  for (const { values, index, profile } of earlier) {
    const before: Identified = { path: values, ...profile, by: profile.images ? 'pixels' : [] };
    const shared = ways.map((way) => sharedIdentity(way, before)).find(Boolean);
    if (!shared) continue;
    const hashes = new Uint32Array(2 * (profile.rows + table.rows));
    hashes.set(await hashRows(db, shared.before));
    hashes.set(await hashRows(db, shared.now), 2 * profile.rows);
    const first = firstEquals(hashes);
    const { splits } = await readIndex(index);

    // Equal rows pair off in order, through a list of the earlier ones for each hash.
    const [head, next] = [new Int32Array(profile.rows).fill(-1), new Int32Array(profile.rows)];
    for (let row = profile.rows - 1; row >= 0; row--) {
      next[row] = head[first[row]!]!;
      head[first[row]!] = row;
    }
    for (let row = 0; row < table.rows; row++) {
      const group = first[profile.rows + row]!;
      const partner = head[group] ?? -1;
      if (partner === -1) continue;
      head[group] = next[partner]!;
      if (known[row] === OPEN) known[row] = splits[partner]!;
    }
  }
  return known;
}

function sharedIdentity(
  now: Identified,
  before: Identified,
): { now: Identified; before: Identified } | undefined {
  if (now.by === 'pixels' || before.by === 'pixels')
    return now.by === before.by ? { now, before } : undefined;
  const names = before.columns.map(({ name }) => name);
  const twin = (i: number): number => indexOfName(names, now.columns[i]!.name);
  const shared = now.by.filter((i) => before.columns[twin(i)]?.type === now.columns[i]!.type);
  // With most columns gone, equal values no longer mean the same row.
  if (shared.length <= now.by.length / 2) return undefined;
  return { now: { ...now, by: shared }, before: { ...before, by: shared.map(twin) } };
}
