import { literal } from '../database.ts';

const TIMES = ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'];
// The short year comes first, because %Y would take "24" for the year 24.
const withYears = (...layouts: string[]): string[] =>
  layouts.flatMap((layout) => [`${layout}%y`, `${layout}%Y`]);
const UNAMBIGUOUS = withYears(
  '%d.%m.',
  ...['%b', '%B'].flatMap((month) => [
    `%d ${month} `,
    `%d-${month}-`,
    `${month} %d, `,
    `${month} %d `,
  ]),
);

const FORMATS = {
  dayFirst: [...withYears('%d/%m/', '%d-%m-'), ...UNAMBIGUOUS],
  monthFirst: [...withYears('%m/%d/', '%m-%d-'), ...UNAMBIGUOUS],
};

export type DateOrder = keyof typeof FORMATS;

/** SQL for a cell as a timestamp in UTC, or NULL. */
export function dateOf(cell: string, order: DateOrder): string {
  const formats = FORMATS[order].flatMap((date) => TIMES.map((time) => literal(date + time)));
  return String.raw`CASE
    WHEN regexp_matches(${cell}, '^\d{4}[-/]\d\d?[-/]\d') THEN TRY_CAST(${cell} AS TIMESTAMPTZ)::TIMESTAMP
    WHEN regexp_matches(${cell}, '^\w+[-/. ]\w+,?[-/. ]\d\d') THEN try_strptime(${cell}, [${formats.join()}])
  END`;
}

/** SQL for a timestamp as ISO 8601 text, with no time at midnight. */
export const isoOf = (timestamp: string): string =>
  `regexp_replace((${timestamp})::VARCHAR, ' 00:00:00$', '')`;
