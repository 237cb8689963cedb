import { badInput, quote } from '@credence/contracts';

import { categoryKey } from '../categories.ts';
import { literal, store, stored, type Database } from '../database.ts';
import type { Converted } from '../typing/convert.ts';
import type { Choices } from './choices.ts';

/** Moves the rows of some groups or classes to a table of their own. A value that is both means the group. */
export async function holdOut(
  db: Database,
  table: Converted,
  { group, label }: Choices,
  values: string[],
  paths: [kept: string, heldOut: string],
): Promise<Converted[]> {
  const positions = [group, label].filter((position) => position !== undefined);
  if (positions.length === 0) throw badInput('--hold-out needs labels or a --group.');
  const tests: string[] = [];
  for (const value of values) {
    const found = [];
    for (const test of positions.map((i) => matching(table, i, value))) {
      if ((await db.count(`${stored(table.path)} WHERE ${test}`)) > 0) found.push(test);
    }
    if (!found[0]) {
      const names = positions.map((i) => quote(table.columns[i]!.name)).join(' or ');
      throw badInput(
        `No row has ${quote(value)} as its ${names}, so there is nothing to hold out.`,
      );
    }
    tests.push(found[0]);
  }

  const parts: Converted[] = [];
  for (const [side, path] of paths.entries()) {
    const where = `(${tests.join(' OR ')}) IS ${side === 0 ? 'NOT ' : ''}TRUE`;
    await store(
      db,
      `SELECT COLUMNS(lambda name: name <> 'file_row_number') FROM ${stored(table.path)} WHERE ${where}`,
      table.columns.length,
      path,
    );
    parts.push({ ...table, path, rows: await db.count(stored(path)) });
  }
  if (parts[0]!.rows === 0) throw badInput('--hold-out leaves no rows.');
  return parts;
}

function matching({ columns }: Converted, i: number, value: string): string {
  if (columns[i]!.type === 'number') return `c${i} = TRY_CAST(${literal(value)} AS DOUBLE)`;
  const ignoresCase = categoryKey(value.toLowerCase()) === categoryKey(value.toUpperCase());
  return ignoresCase
    ? `rtrim(lower(c${i}), '.') = ${literal(categoryKey(value))}`
    : `c${i} = ${literal(value)}`;
}
