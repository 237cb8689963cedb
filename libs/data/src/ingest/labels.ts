import {
  badInput,
  LIMITS,
  plural,
  quote,
  quoteAll,
  type Profile,
  type Task,
} from '@credence/contracts';

import type { Database } from '../database.ts';
import type { SurveyedColumn } from './statistics.ts';

/** Whole numbers with at most this many values are taken for classes. */
const MOST_NUMERIC_CLASSES = 30;
/** Below this, some of the four splits get no row of a class. */
const SMALL_CLASS = 10;

export interface Label {
  position: number;
  task: Task;
  classes: Profile['classes'];
  warnings: string[];
}

export async function readLabel(
  db: Database,
  column: SurveyedColumn,
  position: number,
  wanted: Task | null,
): Promise<Label> {
  const name = quote(column.name);
  await refuseMissing(db, name, position);
  const discrete =
    column.type !== 'number' || (column.whole && column.distinct <= MOST_NUMERIC_CLASSES);
  const task = wanted ?? (discrete ? 'classification' : 'regression');
  if (task === 'regression') {
    if (column.type === 'number') return { position, task, classes: [], warnings: [] };
    throw badInput(`Label ${name} holds text, but regression needs numbers.`);
  }
  if (column.distinct > LIMITS.classes) {
    throw badInput(
      `Label ${name} has ${plural(column.distinct, 'value')}; the limit is ${LIMITS.classes} classes. Is it the right column?`,
    );
  }

  const counted = await db.query<{ value: string | number; rows: number }>(
    `SELECT c${position} AS value, count(*)::DOUBLE AS rows FROM typed GROUP BY 1 ORDER BY 1`,
  );
  const classes = counted.map(({ value, rows }) => ({ name: String(value), rows }));
  const names = classes.map((each) => each.name);
  if (classes.length === 1) {
    throw badInput(
      `Label ${name} has only one class, ${quoteAll(names)}, and training needs two. To use the file only for tests, add it without --label.`,
    );
  }
  // Single letters are exempt: "a" and "A" may well be two classes.
  const spellings = Map.groupBy(names, (each) => (each.length > 1 ? each.toLowerCase() : each));
  const alike = spellings.values().find(({ length }) => length > 1);
  if (alike) {
    throw badInput(
      `Label ${name} has ${quoteAll(alike)}, which differ only in case. Spell each class one way.`,
    );
  }

  const small = classes.filter(({ rows }) => rows < SMALL_CLASS).map((each) => each.name);
  const warning = `Classes with fewer than ${SMALL_CLASS} rows are too small to learn and measure: ${quoteAll(small)}.`;
  return { position, task, classes, warnings: small.length > 0 ? [warning] : [] };
}

async function refuseMissing(db: Database, name: string, position: number): Promise<void> {
  const [first] = await db.query<{ row: number; cell: string; rows: number }>(`
    SELECT (position + 1)::DOUBLE AS row, cells.c${position} AS cell, count(*) OVER ()::DOUBLE AS rows
    FROM typed JOIN cells ON cells.rowid = position
    WHERE typed.c${position} IS NULL ORDER BY position LIMIT 1
  `);
  if (!first) return;
  throw badInput(
    `Label ${name} is missing in ${plural(first.rows, 'row')}, first in data row ${first.row} (${quote(first.cell)}). Fill in the labels or remove those rows.`,
  );
}
