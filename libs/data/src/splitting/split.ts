import { badInput, quote, type Profile, type StoredTable } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import { refuseMissing, type Label } from '../profiling/labels.ts';
import { shuffleOf, type Identities } from '../row-index.ts';
import { codesOf, scanInto } from '../scan.ts';
import type { Converted } from '../typing/convert.ts';
import { TENTHS } from './deal.ts';
import { firstEquals } from './equals.ts';
import { hashRows, recallSplits, type Identified } from './identity.ts';
import { takeOwnSplits } from './own.ts';
import { splitAtRandom, splitByGroup, splitByTime, type Pool } from './rules.ts';

export interface Splitting {
  table: Converted;
  identified: Identified;
  byValues: Identified;
  identities: Identities;
  earlier: StoredTable[];
  label: Label | undefined;
  /** The positions of the columns that steer the split. */
  own: number | undefined;
  group: number | undefined;
  time: number | undefined;
}

export async function splitRows(
  db: Database,
  splitting: Splitting,
): Promise<Pool & { rule: Profile['splitRule'] }> {
  const { table, identified, byValues, identities, label, own, group, time } = splitting;
  const classes = label?.classes.map(({ spellings }) => spellings) ?? [];
  const pool = {
    splits: await recallSplits(db, [identified, byValues], splitting.earlier),
    shares: [...TENTHS],
    strata:
      classes.length > 0
        ? await codesOf(db, table, label!.position, classes)
        : new Uint16Array(table.rows),
    classes: classes.length || 1,
  };
  const given = own === undefined ? undefined : await takeOwnSplits(db, table, own, pool);
  const groups =
    group === undefined ? undefined : await readGroups(db, splitting, group, pool, given);

  if (time !== undefined) splitByTime(pool, await readTimes(db, table, time, groups?.first));
  else if (groups) splitByGroup(pool, groups.first, (first) => groups.hashes[2 * first + 1]!);
  else splitAtRandom(pool, (row) => shuffleOf(identities, row));
  return { ...pool, rule: ruleOf(splitting) };
}

function ruleOf({ own, time, group, label }: Splitting): Profile['splitRule'] {
  if (own !== undefined) return 'file';
  if (time !== undefined) return 'time';
  if (group !== undefined) return 'group';
  return label?.classes.length ? 'stratified' : 'random';
}

/** Finds each row's group, and gives all of a group the split that any of its rows already has. */
async function readGroups(
  db: Database,
  { table, identified }: Splitting,
  group: number,
  { splits }: Pool,
  given: Uint16Array | undefined,
): Promise<{ first: Int32Array; hashes: Uint32Array }> {
  await refuseMissing(db, table, group, 'Group');
  const hashes = await hashRows(db, { ...identified, by: [group] });
  const first = firstEquals(hashes);
  const straddling = given?.findIndex((split, row) => split !== given[first[row]!]) ?? -1;
  if (straddling !== -1) {
    throw badInput(
      `The data's own splits put one ${quote(table.columns[group]!.name)} on two sides, at data rows ${first[straddling]! + 1} and ${straddling + 1}. Correct them, or remove them so that the groups decide.`,
    );
  }
  // Where a group's rows disagree, the lowest split wins: a row that was trained on must not be tested.
  for (const [row, head] of first.entries()) splits[head] = Math.min(splits[head]!, splits[row]!);
  for (const [row, head] of first.entries()) splits[row] = splits[head]!;
  return { first, hashes };
}

/** Each row's time or, with groups, the time at which its group began. */
async function readTimes(
  db: Database,
  table: Converted,
  time: number,
  groups?: Int32Array,
): Promise<Float64Array> {
  const { name, type, eitherDate } = table.columns[time]!;
  if (type === 'text' || eitherDate !== undefined) {
    const problem = eitherDate
      ? `has ${quote(eitherDate)}, in which either number could be the month`
      : 'does not hold only dates or only numbers';
    throw badInput(`Time column ${quote(name)} ${problem}. Write dates as 2027-01-31.`);
  }
  await refuseMissing(db, table, time, 'Time');
  const value = type === 'date' ? `epoch(c${time}::TIMESTAMP)` : `c${time}`;
  const times = await scanInto(
    db,
    `SELECT ${value}::DOUBLE FROM ${stored(table.path)}`,
    new Float64Array(table.rows),
  );
  if (!groups) return times;
  for (const [row, head] of groups.entries()) times[head] = Math.min(times[head]!, times[row]!);
  return times.map((_, row) => times[groups[row]!]!);
}
