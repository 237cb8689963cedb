import { SPLITS } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import { refuseMissing } from '../profiling/labels.ts';
import { codesOf } from '../scan.ts';
import { splitNamed } from '../sources/source.ts';
import type { Converted } from '../typing/convert.ts';
import { TRAIN } from './deal.ts';
import { OPEN } from './identity.ts';
import type { Pool } from './rules.ts';

/** The position of a column that holds the file's own splits, if there is one. */
export async function findSplitColumn(
  db: Database,
  table: Converted,
  taken: number[],
): Promise<number | undefined> {
  for (const [i, { name, type }] of table.columns.entries()) {
    if (
      type !== 'text' ||
      taken.includes(i) ||
      !/(^|[ _.-])(split|set|subset|dataset|partition|usage|phase|fold)$/i.test(name)
    )
      continue;
    const named = (await distinctValues(db, table, i)).map(splitNamed);
    if (named.includes('train') && named.every(Boolean)) return i;
  }
  return undefined;
}

/** The splits that the file has are its own. Those that it lacks are carved from its training rows. */
export async function takeOwnSplits(
  db: Database,
  table: Converted,
  own: number,
  { splits, shares }: Pool,
): Promise<Uint16Array> {
  await refuseMissing(db, table, own, 'Column');
  const values = await distinctValues(db, table, own);
  const lists = SPLITS.map((split) => values.filter((value) => splitNamed(value) === split));
  for (const [split, { length }] of lists.entries())
    if (split !== TRAIN && length > 0) shares[split] = 0;
  const given = await codesOf(db, table, own, lists);
  for (const [row, split] of given.entries()) {
    if (split !== TRAIN) splits[row] = split;
    else if (shares[splits[row]!] === 0) splits[row] = OPEN;
  }
  return given;
}

async function distinctValues(db: Database, { path }: Converted, i: number): Promise<string[]> {
  const rows = await db.query<{ value: string }>(
    `SELECT DISTINCT c${i} AS value FROM ${stored(path)} WHERE c${i} IS NOT NULL LIMIT 100`,
  );
  return rows.map(({ value }) => value);
}
