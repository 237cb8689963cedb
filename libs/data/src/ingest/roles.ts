import { badInput, quote, quoteAll, type Column } from '@credence/contracts';

import type { Database } from '../database.ts';
import { isIdentifier } from './identifiers.ts';
import type { Label } from './labels.ts';
import type { SurveyedColumn } from './statistics.ts';

export interface Choices {
  drop: number[];
  keep: number[];
}

/** Decides which columns models will use, and says why the others are left out. */
export async function assignRoles(
  db: Database,
  columns: SurveyedColumn[],
  rows: number,
  label: Label | undefined,
  { drop, keep }: Choices,
): Promise<{ roles: Column['role'][]; warnings: string[] }> {
  const roles = columns.map((_, i): Column['role'] =>
    i === label?.position ? 'label' : drop.includes(i) ? 'ignored' : 'feature',
  );
  const warnings: string[] = [];
  const features = (): number[] => [...roles.keys()].filter((i) => roles[i] === 'feature');
  const leaveOut = (i: number, reason: string | undefined): void => {
    if (reason === undefined || keep.includes(i)) return;
    roles[i] = 'ignored';
    warnings.push(`Left out ${quote(columns[i]!.name)}: ${reason}. --keep brings it back.`);
  };

  for (const i of features()) leaveOut(i, whyUseless(columns[i]!, rows));
  if (!label) return { roles, warnings };

  const restating: number[] = [];
  for (const i of features()) if (await restatesLabel(db, columns[i]!, i, label)) restating.push(i);
  // When all columns give the label away, or most of many, the task is simply easy.
  const candidates = features().length;
  if (restating.length < candidates && restating.length <= Math.max(2, candidates / 2)) {
    for (const i of restating) leaveOut(i, 'it restates the label');
  } else if (restating.length > 0) {
    const names = quoteAll(restating.map((i) => columns[i]!.name));
    warnings.push(
      `Each of these gives the label by itself, so the task is easy or they leak it: ${names}.`,
    );
  }
  if (features().length > 0) return { roles, warnings };
  throw badInput(['No column is left to learn from.', ...warnings].join(' '));
}

function whyUseless(column: SurveyedColumn, rows: number): string | undefined {
  if (column.present === 0) return 'it is empty';
  if (column.distinct === 1 && column.present === rows) return 'it is constant';
  if (column.type === 'date') return 'it holds dates, which would be read as categories';
  return isIdentifier(column, rows) ? 'it looks like an id' : undefined;
}

async function restatesLabel(
  db: Database,
  column: SurveyedColumn,
  i: number,
  label: Label,
): Promise<boolean> {
  const [x, y] = [`c${i}`, `c${label.position}`];
  if (column.present < 20) return false;
  if (label.task === 'regression') {
    if (column.type !== 'number') return false;
    return (
      (await db.count(
        `(SELECT corr(${x}, ${y}) AS r FROM typed) WHERE abs(r) BETWEEN 0.9999 AND 2`,
      )) > 0
    );
  }
  // A very rare class may stand apart by chance.
  if (label.classes.filter(({ rows }) => rows >= 5).length < 2) return false;

  if (column.type !== 'number') {
    const mixed = `(SELECT ${x} FROM typed GROUP BY 1 HAVING min(${y}) <> max(${y}))`;
    return column.distinct <= column.present / 5 && (await db.count(mixed)) === 0;
  }
  const ranges = await db.query<{ min: number; max: number }>(
    `SELECT min(${x}) AS min, max(${x}) AS max FROM typed WHERE ${x} IS NOT NULL GROUP BY ${y} ORDER BY 1`,
  );
  return (
    ranges.length === label.classes.length &&
    ranges.slice(1).every(({ min }, previous) => min > ranges[previous]!.max)
  );
}
