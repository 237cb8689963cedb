import { badInput, quote, type Profile, type StoredTable } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import { isIdentifier, isNamedId } from '../profiling/identifiers.ts';
import { readLabel } from '../profiling/labels.ts';
import { preview } from '../profiling/preview.ts';
import { assignRoles, refuseTooManyCategories } from '../profiling/roles.ts';
import {
  distributionOf,
  storedType,
  surveyColumns,
  type SurveyedColumn,
} from '../profiling/statistics.ts';
import { writeIndex } from '../row-index.ts';
import { firstEquals, numberOccurrences } from '../splitting/equals.ts';
import { reviewSplits } from '../splitting/findings.ts';
import { hashRows, type Identified } from '../splitting/identity.ts';
import { findSplitColumn } from '../splitting/own.ts';
import { splitRows } from '../splitting/split.ts';
import type { Converted } from '../typing/convert.ts';
import type { Choices } from './choices.ts';

export interface Description {
  table: Converted;
  choices: Choices;
  earlier: StoredTable[];
  images: { pixels: string; scale: number | null } | undefined;
  /** Where to write the rows' identities and splits. */
  index: string;
}

/** Decides the role of each column and the split of each row of a typed table. */
export async function describe(
  db: Database,
  { table, choices, earlier, images, index }: Description,
): Promise<Profile> {
  const { rows } = table;
  const { task, group, time, drop, keep } = choices;
  const surveyed = await surveyColumns(db, table);
  const label =
    choices.label === undefined
      ? undefined
      : await readLabel(db, table, choices.label, task, keep.includes(choices.label));
  const own = await findSplitColumn(db, table, [...drop, ...keep, choices.label ?? -1]);

  const steering = [group, time, own]
    .filter((i) => i !== undefined)
    .filter((i) => !keep.includes(i));
  const unused = images ? [...surveyed.keys()] : [...drop, ...steering];
  const { roles, warnings } = assignRoles(surveyed, rows, label, { unused, keep });
  if (label && !images && !roles.includes('feature'))
    throw badInput(['No column is left to learn from.', ...warnings].join(' '));
  await refuseTooManyCategories(db, table, surveyed, roles);

  const columns = surveyed.map((column, i) => {
    const { name, present, min, max } = column;
    return {
      name,
      type: storedType(column),
      role: roles[i]!,
      missing: rows - present,
      min,
      max,
      ...distributionOf(column),
    };
  });
  const keyColumn = images ? null : await findKeyColumn(db, table, surveyed);
  const telling = [...surveyed.keys()].filter(
    (i) => i !== own && !surveyed[i]!.constant && !isIdentifier(surveyed[i]!, rows),
  );
  const byValues: Identified = { ...table, columns, by: images ? 'pixels' : telling };
  const identified = keyColumn === null ? byValues : { ...byValues, by: [keyColumn] };

  const hashes = await hashRows(db, identified);
  const equals = firstEquals(hashes);
  const identities = { hashes, occurrences: numberOccurrences(equals) };
  const pool = await splitRows(db, {
    table,
    identified,
    byValues,
    identities,
    earlier,
    label,
    own,
    group,
    time,
  });
  await writeIndex(index, { ...identities, splits: pool.splits });

  const classes = label?.classes.map(({ name, rows: count }) => ({ name, rows: count })) ?? [];
  // Rows with different ids may still be one sample, entered twice.
  const sameValues = keyColumn === null ? equals : firstEquals(await hashRows(db, byValues));
  const review = reviewSplits(
    pool,
    classes.map(({ name }) => name),
    sameValues,
  );
  const steeredBy = time ?? group;
  if (label && steeredBy !== undefined && Object.values(review.splits).includes(0)) {
    throw badInput(
      `Column ${quote(columns[steeredBy]!.name)} has too few different values, or too uneven, to fill four splits.`,
    );
  }
  return {
    rows,
    task: label?.task ?? task,
    columns,
    keyColumn,
    classes,
    splits: review.splits,
    splitRule: pool.rule,
    ...(await preview(db, table, images)),
    warnings: [...warnings, ...(label || task ? review.warnings : [])],
  };
}

/** The id column that keys the rows. A row counter will not do: it moves when rows do. */
async function findKeyColumn(
  db: Database,
  { path, rows }: Converted,
  columns: SurveyedColumn[],
): Promise<number | null> {
  for (const [i, { name, present, distinct, sampled }] of columns.entries()) {
    if (!isNamedId(name) || present < rows || distinct < sampled) continue;
    if ((await db.count(`(SELECT DISTINCT c${i} FROM ${stored(path)})`)) === rows) return i;
  }
  return null;
}
