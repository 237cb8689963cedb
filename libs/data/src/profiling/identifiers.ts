import type { SurveyedColumn } from './statistics.ts';

export const isNamedId = (name: string): boolean =>
  /(^|[\s_.-])(id|uuid|guid)$/i.test(name) || /[a-z](Id|ID)$/.test(name);

/** A blank first header, what pandas and R make of one, and the usual names of a counter. */
const INDEX = /^(column1|Unnamed: 0|X|\.\.\.1|[Ii]ndex|[Rr]ow)$/;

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
  if (distinct !== sample.length || !(sample as Float64Array).every(Number.isInteger)) return false;
  const span = max! - min! + 1;
  if (span === rows) return true;
  // A counter has gaps once rows are filtered or held out. Drawn at random, so many would have repeated.
  const neverRepeats = Math.exp(-(distinct ** 2) / (2 * span)) < 1e-3;
  return neverRepeats && (span < 2 * rows - 1 || INDEX.test(name));
}
