import { literal, type Database } from '../database.ts';
import { dateOf } from './dates.ts';
import {
  AMOUNT,
  COMMA_NUMBER,
  MISSING_MARKS,
  MISSING_NUMBER_MARKS,
  POINT_NUMBER,
} from './spellings.ts';

/** Counts of rows, and examples, by how a column's cells are spelled. */
export interface Spelling {
  present: number;
  /** Cells that mean "missing" if the column turns out to hold numbers. */
  dashes: number;
  amounts: number;
  distinctAmounts: number;
  distinctWords: number;
  dayFirstDates: number;
  monthFirstDates: number;
  notNumber: string | null;
  notAmount: string | null;
  needsPoint: string | null;
  needsComma: string | null;
  /** Such as 1,234, which is a number either way, but not the same one. */
  eitherNumber: string | null;
  /** Such as 01/02/2027. */
  eitherDate: string | null;
  /** A list or an object, written as text. */
  nested: string | null;
}

export const tidy = (cell: string): string =>
  `nfc_normalize(trim(coalesce(${cell}, ''), ' \t\u00A0'))`;
export const isAmong = (cell: string, marks: string[]): string =>
  `lower(${cell}) IN (${marks.map(literal).join()})`;
export const matches = (cell: string, pattern: string): string =>
  `regexp_full_match(${cell}, ${literal(pattern)})`;

const rowsWith = (test: string): string => `coalesce(sum(n) FILTER (${test}), 0)::DOUBLE`;
const example = (test: string): string => `min(cell) FILTER (${test})`;

/** One for each column of `table`, in order. */
export function surveySpellings(db: Database, table: string): Promise<Spelling[]> {
  return db.query(String.raw`
    WITH distinct_cells AS (
      SELECT name, ${tidy('raw')} AS cell, count(*) AS n
      FROM (FROM ${table} UNPIVOT INCLUDE NULLS (raw FOR name IN (COLUMNS('^c\d+$')))) GROUP BY name, raw
    ), spelled AS (
      SELECT *, NOT ${isAmong('cell', MISSING_MARKS)} AS known, ${isAmong('cell', MISSING_NUMBER_MARKS)} AS dash,
        ${matches('cell', POINT_NUMBER)} AS point, ${matches('cell', COMMA_NUMBER)} AS comma,
        point OR comma AS number, number OR ${matches('cell', AMOUNT)} AS amount,
        CASE WHEN NOT number THEN ${dateOf('cell', 'dayFirst')} END AS day_first,
        CASE WHEN NOT number THEN ${dateOf('cell', 'monthFirst')} END AS month_first
      FROM distinct_cells
    )
    SELECT ${rowsWith('known')} AS present, ${rowsWith('dash')} AS dashes,
      ${rowsWith('amount')} AS amounts, count(*) FILTER (amount)::DOUBLE AS "distinctAmounts",
      count(*) FILTER (known AND NOT (dash OR amount))::DOUBLE AS "distinctWords",
      ${rowsWith('day_first IS NOT NULL')} AS "dayFirstDates", ${rowsWith('month_first IS NOT NULL')} AS "monthFirstDates",
      ${example('known AND NOT (dash OR number)')} AS "notNumber",
      ${example('known AND NOT (dash OR amount)')} AS "notAmount",
      ${example('point AND NOT comma')} AS "needsPoint", ${example('comma AND NOT point')} AS "needsComma",
      ${example("point AND comma AND contains(cell, ',')")} AS "eitherNumber",
      ${example('day_first <> month_first')} AS "eitherDate",
      ${example(matches('cell', String.raw`(?s)\{.*\}|\[.*\]`))} AS nested
    FROM spelled GROUP BY name ORDER BY name[2:]::INTEGER
  `);
}
