import { badInput, quote, type Column } from '@credence/contracts';

import { countValues, joinSpellings } from '../categories.ts';
import { isMissing, type ColumnValues } from '../cells.ts';
import { aggregate, stored, type Database } from '../database.ts';
import { gatherColumns } from '../scan.ts';
import type { Converted } from '../typing/convert.ts';
import type { TypedColumn } from '../typing/types.ts';

/** Networks compute in float32, which ends just above this. */
const LARGEST_NUMBER = 1e38;
/** Of a table with more cells than this, histograms and distinct values come from a random sample of rows. */
const SAMPLE_CELLS = 1_000_000;
const FEWEST_SAMPLE_ROWS = 2000;
const BINS = 20;
const COMMONEST = 10;

export interface SurveyedColumn extends TypedColumn {
  /** These four are exact. */
  present: number;
  constant: boolean;
  min: number | null;
  max: number | null;
  /** The same rows of every column. */
  sample: ColumnValues;
  /** How many of the sample's cells have a value, and how many values they have. */
  sampled: number;
  distinct: number;
}

export const storedType = ({ type }: TypedColumn): Column['type'] =>
  type === 'number' ? 'number' : 'text';

export async function surveyColumns(
  db: Database,
  { path, rows, columns }: Converted,
): Promise<SurveyedColumn[]> {
  const extremes = columns.flatMap((_, i) => [`count(c${i})::DOUBLE`, `min(c${i})`, `max(c${i})`]);
  const exact = await aggregate(db, extremes, stored(path));

  const stride = Math.ceil(rows / Math.max(FEWEST_SAMPLE_ROWS, SAMPLE_CELLS / columns.length));
  // Into a table first: streamed, the sample would arrive a few rows at a time.
  await db.query(
    `CREATE OR REPLACE TABLE chosen AS FROM ${stored(path)} WHERE hash(file_row_number) % ${stride} = 0`,
  );
  const places = new Int32Array(await db.count('chosen')).map((_, i) => i);
  const typed = columns.map((column, position) => ({ position, type: storedType(column) }));
  const samples = await gatherColumns(db, 'chosen', typed, { rows: places.length, places });

  return columns.map((column, i) => {
    const [present, least, greatest] = exact.slice(3 * i, 3 * i + 3);
    const [min = null, max = null] =
      column.type === 'number' ? ([least, greatest] as number[]) : [];
    if (!(Math.max(-(min ?? 0), max ?? 0) <= LARGEST_NUMBER)) {
      throw badInput(
        `Column ${quote(column.name)} has a number that is not finite, or is beyond ±${LARGEST_NUMBER}. Correct it, or leave the cell empty.`,
      );
    }
    const sample = samples[i]!;
    const values = [...sample].filter((value) => !isMissing(value));
    return {
      ...column,
      present: present as number,
      constant: least === greatest,
      min,
      max,
      sample,
      sampled: values.length,
      distinct: new Set(values).size,
    };
  });
}

export function distributionOf({
  sample,
  sampled,
  min,
  max,
}: SurveyedColumn): Pick<Column, 'histogram' | 'commonest'> {
  if (sampled === 0) return { histogram: [], commonest: [] };
  if (Array.isArray(sample)) {
    const commonest = joinSpellings(countValues(sample)).slice(0, COMMONEST);
    return {
      histogram: [],
      commonest: commonest.map(({ name, rows }) => ({ value: brief(name), share: rows / sampled })),
    };
  }
  const counts = new Int32Array(BINS);
  for (const value of sample) {
    if (!Number.isNaN(value))
      counts[Math.min(BINS - 1, Math.floor((BINS * (value - min!)) / (max! - min! || 1)))]!++;
  }
  return { histogram: Array.from(counts, (count) => count / sampled), commonest: [] };
}

/** Short enough for a profile, and with nothing that PostgreSQL's JSON refuses. */
export const brief = (text: string): string =>
  text.slice(0, 200).replaceAll('\0', '').toWellFormed();
