import type { SurveyedColumn } from './statistics.ts';

export const isNamedId = (name: string): boolean =>
  /(^|[\s_.-])(id|uuid|guid)$/i.test(name) || /[a-z](Id|ID)$/.test(name);

/** Whether a column names rows rather than describing them. */
export function isIdentifier(
  { name, type, sample, sampled, distinct, min, max }: SurveyedColumn,
  rows: number,
): boolean {
  const nearlyUnique = distinct >= 0.9 * sampled;
  if (isNamedId(name)) return nearlyUnique || distinct > 50;
  // In a handful of rows, any column may be unique by chance.
  if (sampled < 10) return false;
  if (type !== 'number') return type === 'text' && nearlyUnique;
  return (
    distinct === sample.length &&
    rows - 1 === max! - min! &&
    (sample as Float64Array).every(Number.isInteger)
  );
}
