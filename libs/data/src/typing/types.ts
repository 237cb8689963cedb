import { quote } from '@credence/contracts';

import { literal } from '../database.ts';
import { isNamedId } from '../profiling/identifiers.ts';
import type { Source } from '../sources/source.ts';
import { dateOf, isoOf } from './dates.ts';
import {
  COMMA_NUMBER,
  MISSING_MARKS,
  MISSING_NUMBER_MARKS,
  POINT_NUMBER,
  SPACING,
} from './spellings.ts';
import { isAmong, matches, tidy, type Spelling } from './survey.ts';

export interface TypedColumn {
  name: string;
  /** A date is stored as ISO 8601 text. */
  type: 'number' | 'text' | 'date';
  /** Why the type cannot be trusted. The column is then read as text. */
  doubt?: string;
  /** A date that could be read two ways. The column then stays as it was written. */
  eitherDate?: string;
  /** SQL for the typed value. */
  value: string;
  /** SQL for the same, where that is quick to find, and otherwise NULL. */
  shortcut?: string;
  /** SQL that is true of a cell that contradicts the type. */
  misfit?: string;
}

type Mark = '.' | ',';

export function typeColumns(source: Source, spellings: Spelling[]): TypedColumn[] {
  const numeric = spellings.filter(({ notNumber }) => notNumber === null);
  const point = source.typed || numeric.some(({ needsPoint }) => needsPoint !== null);
  const comma = !source.typed && numeric.some(({ needsComma }) => needsComma !== null);
  const usualMark = point === comma ? undefined : point ? '.' : ',';

  return spellings.map((spelling, i) => {
    const [name, raw] = [source.names[i]!, `c${i}`];
    if (source.verbatim?.includes(i)) return { name, type: 'text', value: raw };
    // As a number, an id would lose its leading zeros and its last digits.
    if (isNamedId(name) || source.texts?.includes(i)) return asText(name, raw);
    if (source.typed && spelling.nested !== null) {
      return asText(
        name,
        raw,
        `holds nested values such as ${quote(spelling.nested)}, where each row needs one plain value`,
      );
    }
    return spelling.notNumber === null
      ? asNumber(name, raw, spelling, usualMark)
      : asDateOrText(name, raw, spelling);
  });
}

export const isPresent = (cell: string, marks = MISSING_MARKS): string =>
  `NOT ${isAmong(cell, marks)}`;

function asText(name: string, raw: string, doubt?: string): TypedColumn {
  // Plain ASCII that needs no trimming, and is no mark for missing, is taken as it is.
  const plain = `strlen(${raw}) = length(${raw}) AND ascii(${raw}) > 32 AND NOT suffix(${raw}, ' ') AND NOT suffix(${raw}, '\t')`;
  const shortcut = `CASE WHEN ${plain} AND (strlen(${raw}) > 4 OR ${isPresent(raw)}) THEN ${raw} END`;
  return {
    name,
    type: 'text',
    doubt,
    shortcut,
    value: `CASE WHEN ${isPresent(tidy(raw))} THEN ${tidy(raw)} END`,
  };
}

function asNumber(name: string, raw: string, spelling: Spelling, usualMark?: Mark): TypedColumn {
  const { needsPoint, needsComma, eitherNumber } = spelling;
  if (needsPoint !== null && needsComma !== null) {
    return asText(
      name,
      raw,
      `mixes decimal marks, as in ${quote(needsPoint)} and ${quote(needsComma)}`,
    );
  }
  const mark = needsPoint !== null ? '.' : needsComma !== null ? ',' : usualMark;
  if (mark === undefined && eitherNumber !== null) {
    return asText(
      name,
      raw,
      `has ${quote(eitherNumber)}, whose comma may mark decimals or thousands`,
    );
  }
  const cell = tidy(raw);
  // translate() deletes the characters that have no counterpart.
  const [from, to] = mark === ',' ? [`−,.${SPACING}`, '-.'] : [`−,${SPACING}`, '-'];
  const fits = `${matches(cell, mark === ',' ? COMMA_NUMBER : POINT_NUMBER)}${mark ? '' : ` AND NOT contains(${raw}, ',')`}`;
  const plain = mark === ',' ? `translate(${raw}, ',.', '.?')` : raw;
  return {
    name,
    type: 'number',
    // The first character keeps out the words that DuckDB would take for numbers.
    shortcut: `CASE WHEN ${raw} BETWEEN '+' AND ':' THEN TRY_CAST(${plain} AS DOUBLE) END`,
    value: `CASE WHEN ${fits} THEN translate(${cell}, ${literal(from)}, ${literal(to)})::DOUBLE END`,
    misfit: `${isPresent(cell, [...MISSING_MARKS, ...MISSING_NUMBER_MARKS])} AND NOT (${fits})`,
  };
}

function asDateOrText(name: string, raw: string, spelling: Spelling): TypedColumn {
  const { present, dashes, amounts, distinctAmounts, dayFirstDates, monthFirstDates, eitherDate } =
    spelling;
  const [dayFirst, monthFirst] = [dateOf(tidy(raw), 'dayFirst'), dateOf(tidy(raw), 'monthFirst')];
  const failing = (test: string): string => `${isPresent(tidy(raw))} AND ${test}`;

  if (dayFirstDates === present && monthFirstDates === present) {
    if (eitherDate === null) {
      // While both readings agree, there is no need to choose.
      return {
        name,
        type: 'date',
        value: isoOf(dayFirst),
        misfit: failing(`(${dayFirst} = ${monthFirst}) IS NOT TRUE`),
      };
    }
    return {
      ...asText(name, raw),
      shortcut: undefined,
      type: 'date',
      eitherDate,
      misfit: failing(`(${dayFirst} IS NULL OR ${monthFirst} IS NULL)`),
    };
  }
  if (dayFirstDates === present || monthFirstDates === present) {
    const date = dayFirstDates === present ? dayFirst : monthFirst;
    return { name, type: 'date', value: isoOf(date), misfit: failing(`${date} IS NULL`) };
  }
  // A few values with a word among them, such as 1, 2, "3+", are plain categories.
  const mostly =
    amounts >= 0.8 * (present - dashes) || distinctAmounts >= 4 * spelling.distinctWords;
  if (distinctAmounts < 8 || !mostly) return asText(name, raw);
  return asText(
    name,
    raw,
    `looks numeric, but ${quote(spelling.notAmount ?? spelling.notNumber!)} is not a plain number`,
  );
}
