import { badInput, quote } from '@credence/contracts';

import type { Database } from '../database.ts';
import type { TypedColumn } from './types.ts';

/** Networks compute in float32, which ends just above this. */
const LARGEST_NUMBER = 1e38;

export interface SurveyedColumn extends TypedColumn {
  present: number;
  distinct: number;
  /** Whether every value is a whole number. */
  whole: boolean;
  min: number | null;
  max: number | null;
}

/** Adds to each column of `typed` the statistics that decide its role. */
export async function surveyColumns(
  db: Database,
  columns: TypedColumn[],
): Promise<SurveyedColumn[]> {
  const surveyed: SurveyedColumn[] = [];
  for (const [i, column] of columns.entries()) {
    const number = column.type === 'number' ? `c${i}` : 'NULL::DOUBLE';
    const [statistics] = await db.query<Omit<SurveyedColumn, keyof TypedColumn>>(`
      SELECT count(c${i})::DOUBLE AS present, count(DISTINCT c${i})::DOUBLE AS "distinct",
        coalesce(bool_and(${number} = trunc(${number})), false) AS whole,
        min(${number}) AS min, max(${number}) AS max
      FROM typed
    `);
    if (Math.max(-statistics!.min!, statistics!.max!) > LARGEST_NUMBER) {
      throw badInput(
        `Column ${quote(column.name)} has a number beyond the limit of ±${LARGEST_NUMBER}.`,
      );
    }
    surveyed.push({ ...column, ...statistics! });
  }
  return surveyed;
}
