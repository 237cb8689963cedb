import { badInput, LIMITS, quote, quoteAll, type Column } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import type { Converted } from '../typing/convert.ts';
import { isIdentifier } from './identifiers.ts';
import type { Label } from './labels.ts';
import { restatesLabel } from './leaks.ts';
import type { SurveyedColumn } from './statistics.ts';

/** Decides which columns models will use, and says why the others are left out. */
export function assignRoles(
  columns: SurveyedColumn[],
  rows: number,
  label: Label | undefined,
  { unused, keep }: { unused: number[]; keep: number[] },
): { roles: Column['role'][]; warnings: string[] } {
  const roles = columns.map((_, i): Column['role'] =>
    i === label?.position ? 'label' : unused.includes(i) ? 'ignored' : 'feature',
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

  const candidates = features();
  const restating = candidates.filter((i) =>
    restatesLabel(columns[i]!, columns[label.position]!.sample, label),
  );
  // When all columns give the label away, or most of many, the task is simply easy.
  if (
    restating.length < candidates.length &&
    restating.length <= Math.max(2, candidates.length / 2)
  ) {
    for (const i of restating) leaveOut(i, 'it restates the label');
  } else if (restating.length > 0) {
    const names = quoteAll(restating.map((i) => columns[i]!.name));
    warnings.push(
      `Each of these gives the label by itself, so the task is easy or they leak it: ${names}.`,
    );
  }
  return { roles, warnings };
}

function whyUseless(column: SurveyedColumn, rows: number): string | undefined {
  if (column.present === 0) return 'it is empty';
  if (column.constant && column.present === rows) return 'it is constant';
  if (column.type === 'date') return 'it holds dates, which would be read as categories';
  return isIdentifier(column, rows) ? 'it looks like an id' : undefined;
}

export async function refuseTooManyCategories(
  db: Database,
  { path }: Converted,
  columns: SurveyedColumn[],
  roles: Column['role'][],
): Promise<void> {
  for (const [i, { name, type, distinct, sampled }] of columns.entries()) {
    // A column whose sample keeps repeating itself is nowhere near the limit.
    if (roles[i] !== 'feature' || type === 'number' || distinct < sampled / 10) continue;
    if ((await db.count(`(SELECT DISTINCT c${i} FROM ${stored(path)})`)) <= LIMITS.categories)
      continue;
    throw badInput(
      `Column ${quote(name)} is past the limit of ${LIMITS.categories.toLocaleString('en-US')} categories. Leave it out with --drop.`,
    );
  }
}
