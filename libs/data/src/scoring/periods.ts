import {
  badInput,
  LIMITS,
  period,
  plural,
  quote,
  type Period,
  type ScoringOptions,
} from '@credence/contracts';

import { aggregate, stored, type Database } from '../database.ts';
import type { Converted } from '../typing/convert.ts';
import { dateOf } from '../typing/dates.ts';

export interface Periods {
  period: Period;
  /** For the start of a row's period, in milliseconds. */
  sql: string;
  warnings: string[];
}

/** Divides a table's time column into periods: those asked for, or else the shortest of which there are few. */
export async function periodsOf(
  db: Database,
  { path, columns, rows }: Converted,
  position: number,
  options: ScoringOptions,
): Promise<Periods> {
  const [relation, cell, name] = [stored(path), `c${position}`, quote(options.time!)];
  const { type, eitherDate } = columns[position]!;
  if (eitherDate !== undefined)
    throw badInput(
      `Column ${name} has ${quote(eitherDate)}, whose day may come first or second. Write dates as 2027-01-31.`,
    );
  if (type !== 'date') {
    const text = `${cell}::VARCHAR`;
    const [bad] = await db.query<{ row: bigint; text: string }>(`
      SELECT file_row_number + 1 AS row, ${text} AS text FROM ${relation}
      WHERE ${cell} IS NOT NULL AND coalesce(${dateOf(text, 'dayFirst')}, ${dateOf(text, 'monthFirst')}) IS NULL LIMIT 1
    `);
    const found = bad ? `, but row ${bad.row} has ${quote(bad.text)}` : ' in one form';
    throw badInput(
      `--time needs dates or times in column ${name}${found}. Write them as 2027-01-31 or 2027-01-31T14:00Z.`,
    );
  }

  const startOf = (length: Period): string => `date_trunc('${length}', ${cell}::TIMESTAMP)`;
  const [timed, ...counts] = (
    await aggregate(
      db,
      [`count(${cell})`, ...period.options.map((each) => `count(DISTINCT ${startOf(each)})`)],
      relation,
    )
  ).map(Number);
  const countOf = (length: Period): number => counts[period.options.indexOf(length)]!;
  // Of lengths that group the rows alike, the longest: dates are days, and not minutes.
  const fitting = counts.find((count) => count <= LIMITS.usualPeriods);
  const chosen =
    options.period ?? period.options.findLast((each) => countOf(each) === fitting) ?? 'year';
  if (countOf(chosen) > LIMITS.periods)
    throw badInput(
      `The rows fall in more than ${plural(LIMITS.periods, chosen)}. Choose a longer --period.`,
    );
  return {
    period: chosen,
    sql: `epoch_ms(${startOf(chosen)})`,
    warnings:
      timed! < rows ? [`The series leaves out ${plural(rows - timed!, 'row')} with no time.`] : [],
  };
}
