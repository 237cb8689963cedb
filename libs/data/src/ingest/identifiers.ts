import type { SurveyedColumn } from './statistics.ts';

const isNamedId = ({ name }: SurveyedColumn): boolean =>
  /(^|[\s_.-])(id|uuid|guid)$/i.test(name) || /[a-z](Id|ID)$/.test(name);

/** Whether a column names rows rather than describing them. */
export function isIdentifier(column: SurveyedColumn, rows: number): boolean {
  const { type, distinct, present, whole, min, max } = column;
  const nearlyUnique = distinct >= 0.9 * present;
  if (isNamedId(column)) return nearlyUnique || distinct > 50;
  // In a handful of rows, any column may be unique by chance.
  if (present < 10) return false;
  if (type === 'number') return whole && distinct === rows && rows - 1 === max! - min!;
  return type === 'text' && nearlyUnique;
}

/** The position of the column that keys the rows, or -1. A row counter will not do: it moves. */
export const findKeyColumn = (columns: SurveyedColumn[], rows: number): number =>
  columns.findIndex((column) => isNamedId(column) && column.distinct === rows);
