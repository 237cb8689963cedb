import { badInput, quote } from '@credence/contracts';

import { literal, type Database } from '../database.ts';
import type { Layout } from './layout.ts';
import {
  AMOUNT,
  COMMA_NUMBER,
  DATE,
  MISSING_MARKS,
  MISSING_NUMBER_MARKS,
  POINT_NUMBER,
  SPACING,
} from './spellings.ts';

/** Counts of rows, and examples, by how a column's cells are spelled. */
interface Spelling {
  present: number;
  /** Cells that mean "missing" if the column turns out to hold numbers. */
  dashes: number;
  amounts: number;
  distinctAmounts: number;
  dates: number;
  notNumber: string | null;
  notAmount: string | null;
  needsPoint: string | null;
  needsComma: string | null;
  /** Such as 1,234, which is a number either way, but not the same one. */
  eitherWay: string | null;
}

export interface TypedColumn {
  name: string;
  type: 'number' | 'text' | 'date';
  /** Why the type cannot be trusted. The column is then read as text. */
  doubt?: string;
  /** SQL for the typed value. */
  value: string;
}

const isAmong = (cell: string, marks: string[]): string =>
  `lower(${cell}) IN (${marks.map(literal).join()})`;

/** Types each column from all of its cells, and creates `typed` beside `cells`. */
export async function typeColumns(db: Database, layout: Layout): Promise<TypedColumn[]> {
  const spellings = await surveySpellings(db);
  const evidence = spellings.filter(isNumeric);
  const point = evidence.some(({ needsPoint }) => needsPoint !== null);
  const comma = evidence.some(({ needsComma }) => needsComma !== null);
  const usualMark = point === comma ? undefined : point ? '.' : ',';

  const columns = spellings.map((spelling, i) =>
    typeColumn(layout.names[i]!, `c${i}`, spelling, usualMark),
  );
  await db.query(`
    CREATE TABLE typed AS
    SELECT rowid AS position, ${columns.map(({ value }, i) => `${value} AS c${i}`).join()} FROM cells
  `);
  return columns;
}

function surveySpellings(db: Database): Promise<Spelling[]> {
  const matches = (pattern: string): string => `regexp_full_match(cell, ${literal(pattern)})`;
  const rowsWith = (test: string): string => `coalesce(sum(n) FILTER (${test}), 0)::DOUBLE`;
  const example = (test: string): string => `min(cell) FILTER (${test})`;
  return db.query(`
    WITH distinct_cells AS (
      SELECT name, cell, count(*) AS n FROM (UNPIVOT cells ON COLUMNS(*) INTO NAME name VALUE cell) GROUP BY ALL
    ), spelled AS (
      SELECT *, NOT ${isAmong('cell', MISSING_MARKS)} AS known, ${isAmong('cell', MISSING_NUMBER_MARKS)} AS dash,
        ${matches(POINT_NUMBER)} AS point, ${matches(COMMA_NUMBER)} AS comma, point OR comma AS number,
        number OR ${matches(AMOUNT)} AS amount
      FROM distinct_cells
    )
    SELECT ${rowsWith('known')} AS present, ${rowsWith('dash')} AS dashes,
      ${rowsWith('amount')} AS amounts, count(*) FILTER (amount)::DOUBLE AS "distinctAmounts",
      ${rowsWith(`NOT number AND ${matches(DATE)}`)} AS dates,
      ${example('known AND NOT (dash OR number)')} AS "notNumber",
      ${example('known AND NOT (dash OR amount)')} AS "notAmount",
      ${example('point AND NOT comma')} AS "needsPoint", ${example('comma AND NOT point')} AS "needsComma",
      ${example(`point AND comma AND regexp_matches(cell, '[.,]')`)} AS "eitherWay"
    FROM spelled GROUP BY name ORDER BY name[2:]::INTEGER
  `);
}

const isNumeric = ({ notNumber }: Spelling): boolean => notNumber === null;

function typeColumn(
  name: string,
  cell: string,
  spelling: Spelling,
  usualMark?: string,
): TypedColumn {
  const { present, dashes, amounts, needsPoint, needsComma, eitherWay } = spelling;
  const text = { name, value: `CASE WHEN NOT ${isAmong(cell, MISSING_MARKS)} THEN ${cell} END` };
  const doubted = (doubt: string): TypedColumn => ({ ...text, type: 'text', doubt });

  if (!isNumeric(spelling)) {
    if (spelling.dates === present) return { ...text, type: 'date' };
    // A few values with a word among them, such as 1, 2, "3+", are plain categories.
    if (spelling.distinctAmounts < 8 || amounts < 0.8 * (present - dashes))
      return { ...text, type: 'text' };
    const culprit = spelling.notAmount ?? spelling.notNumber!;
    return doubted(`looks numeric, but ${quote(culprit)} is not a plain number`);
  }
  if (needsPoint !== null && needsComma !== null) {
    return doubted(`mixes decimal marks, as in ${quote(needsPoint)} and ${quote(needsComma)}`);
  }
  const mark = needsPoint !== null ? '.' : needsComma !== null ? ',' : usualMark;
  if (mark === undefined && eitherWay?.includes(',')) {
    return doubted(`has ${quote(eitherWay)}, whose comma may mark decimals or thousands`);
  }
  // translate() deletes the characters that have no counterpart.
  const [from, to] = mark === ',' ? [`−,.${SPACING}`, '-.'] : [`−,${SPACING}`, '-'];
  const number = `TRY_CAST(translate(${cell}, ${literal(from)}, ${literal(to)}) AS DOUBLE)`;
  return { name, type: 'number', value: `nullif(${number}, 'NaN'::DOUBLE)` };
}

/** A doubted column is refused unless the user has said what to do with it. */
export function refuseDoubted(columns: TypedColumn[], decided: Set<number>): void {
  const column = columns.find(({ doubt }, i) => doubt !== undefined && !decided.has(i));
  if (!column) return;
  throw badInput(
    `Column ${quote(column.name)} ${column.doubt}. Correct the file, or use --drop to leave the column out, or --keep to read it as text.`,
  );
}
