import {
  badInput,
  LIMITS,
  pastLimit,
  plural,
  quote,
  quoteAll,
  type Task,
} from '@credence/contracts';

import { joinSpellings, type Category } from '../categories.ts';
import { stored, type Database } from '../database.ts';
import type { Converted } from '../typing/convert.ts';

/** Whole numbers with at most this many values are taken for classes. */
const MOST_NUMERIC_CLASSES = 30;

export interface Label {
  position: number;
  task: Task;
  /** Empty for regression. */
  classes: Category[];
}

const naturally = new Intl.Collator('en', { numeric: true });

/** @param verbatim Whether short classes that differ only in case are known to be distinct. */
export async function readLabel(
  db: Database,
  table: Converted,
  position: number,
  wanted: Task | null,
  verbatim: boolean,
): Promise<Label> {
  const column = table.columns[position]!;
  const name = quote(column.name);
  await refuseMissing(db, table, position, 'Label');
  const counted = await db.query<{ value: string | number; rows: number }>(
    `SELECT c${position} AS value, count(*)::DOUBLE AS rows FROM ${stored(table.path)} GROUP BY 1 LIMIT ${LIMITS.classes + 1}`,
  );
  const numeric = column.type === 'number';
  const discrete =
    !numeric ||
    (counted.length <= MOST_NUMERIC_CLASSES &&
      counted.every(({ value }) => Number.isInteger(value)));
  const task = wanted ?? (discrete ? 'classification' : 'regression');
  if (task === 'regression') {
    if (numeric) return { position, task, classes: [] };
    throw badInput(`Label ${name} holds text, but regression needs numbers.`);
  }
  if (counted.length > LIMITS.classes) throw pastLimit(`Label ${name}`, LIMITS.classes, 'classes');

  const classes = joinSpellings(
    new Map(counted.map(({ value, rows }) => [String(value), rows])),
  ).toSorted((a, b) =>
    numeric ? Number(a.name) - Number(b.name) : naturally.compare(a.name, b.name),
  );
  const names = classes.map((each) => each.name);
  if (classes.length === 1) {
    throw badInput(
      `Label ${name} has only one class, ${quoteAll(names)}, and training needs two. To use the file only for tests, add it without --label.`,
    );
  }
  // Single letters are exempt: "a" and "A" are so often two classes.
  const alike = Map.groupBy(names, (each) => (each.length > 1 ? each.toLowerCase() : each))
    .values()
    .find(({ length }) => length > 1);
  if (alike && !verbatim) {
    throw badInput(
      `Label ${name} has ${quoteAll(alike)}, which differ only in case. Spell each class one way, or --keep the column if they are distinct.`,
    );
  }
  return { position, task, classes };
}

export async function refuseMissing(
  db: Database,
  { path, columns }: Converted,
  position: number,
  role: string,
): Promise<void> {
  const [missing] = await db.query<{ first: number; rows: number }>(
    `SELECT (min(file_row_number) + 1)::DOUBLE AS first, count(*)::DOUBLE AS rows FROM ${stored(path)} WHERE c${position} IS NULL`,
  );
  if (missing!.rows === 0) return;
  throw badInput(
    `${role} ${quote(columns[position]!.name)} is missing in ${plural(missing!.rows, 'row')}, first in data row ${missing!.first}. Fill it in or remove those rows. Marks such as NA count as missing.`,
  );
}
