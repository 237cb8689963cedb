import { badInput, LIMITS, messageOf, pastLimit, quote } from '@credence/contracts';

import { aggregate, store, stored, type Database } from '../database.ts';
import type { Source } from '../sources/source.ts';
import { surveySpellings } from './survey.ts';
import { isPresent, typeColumns, type TypedColumn } from './types.ts';

const SAMPLE_CELLS = 200_000;
const PROGRESS_MS = 100;
const MISFIT = 'a cell contradicts its type';

/** A table whose columns have been typed and written to Parquet. */
export interface Converted {
  path: string;
  rows: number;
  columns: TypedColumn[];
}

/**
 * Types the columns from the first rows, then converts the whole source in one streaming pass that
 * checks every cell. Rows that contradict a type join the sample, and the typing starts again.
 * @param decided The columns that the user has dropped or kept, which may be read despite a doubt.
 * @param onProgress Hears of that pass alone, during which this thread is free.
 */
export async function convert(
  db: Database,
  source: Source,
  decided: number[],
  path: string,
  onProgress: (fraction: number) => void,
): Promise<Converted> {
  const limit = Math.max(200, Math.ceil(SAMPLE_CELLS / source.names.length));
  await db.query(`CREATE OR REPLACE TABLE sample AS FROM (${source.sql}) LIMIT ${limit}`);
  if ((await db.count('sample')) === 0) throw badInput('The file has a header but no rows.');

  for (;;) {
    const columns = typeColumns(source, await surveySpellings(db, 'sample'));
    refuseDoubted(columns, decided);
    const plans = await simplified(db, columns);
    const values = [
      ...plans.map((column, i) => `${checked(column, `c${i}`)} AS c${i}`),
      ...(source.extras ?? []),
    ];
    const anyValue = `coalesce(${columns.map((_, i) => `nullif(c${i} IS NOT NULL, false)`).join()})`;
    try {
      using _progress = setInterval(
        () => onProgress(Math.max(0, db.connection.progress.percentage / 100)),
        PROGRESS_MS,
      );
      await store(
        db,
        `FROM (SELECT ${values.join()} FROM (${source.sql})) WHERE ${anyValue}`,
        values.length,
        path,
      );
    } catch (error) {
      if (!messageOf(error).includes(MISFIT)) throw error;
      const misfits = plans.filter(({ misfit }) => misfit).map((column) => `(${misfitOf(column)})`);
      await db.query(
        `INSERT INTO sample FROM (${source.sql}) WHERE ${misfits.join(' OR ')} LIMIT ${limit}`,
      );
      continue;
    }
    const rows = await db.count(stored(path));
    if (rows === 0) throw badInput('The file has a header but no rows.');
    if (rows > LIMITS.rows) throw pastLimit('The table', LIMITS.rows, 'rows');
    return { path, rows, columns };
  }
}

/** Where the shortcut serves the whole sample, the long way is left out: it costs memory even unused. */
async function simplified(db: Database, columns: TypedColumn[]): Promise<TypedColumn[]> {
  const tests = columns.map(({ shortcut }, i) =>
    shortcut ? `bool_or(${shortcut} IS NULL AND ${isPresent(`c${i}`)})` : 'bool_or(true)',
  );
  const needed = await aggregate(db, tests, 'sample');
  return columns.map((column, i) =>
    needed[i] ? column : { ...column, value: 'NULL', misfit: isPresent(`c${i}`) },
  );
}

function checked({ value, shortcut, misfit }: TypedColumn, raw: string): string {
  const guarded = misfit ? `CASE WHEN ${misfit} THEN error('${MISFIT}') ELSE ${value} END` : value;
  return shortcut
    ? `coalesce(${shortcut}, CASE WHEN ${raw} IS NOT NULL THEN ${guarded} END)`
    : guarded;
}

const misfitOf = ({ shortcut = 'NULL', misfit }: TypedColumn): string =>
  `CASE WHEN ${shortcut} IS NULL THEN ${misfit} END`;

function refuseDoubted(columns: TypedColumn[], decided: number[]): void {
  const column = columns.find(({ doubt }, i) => doubt !== undefined && !decided.includes(i));
  if (!column) return;
  throw badInput(
    `Column ${quote(column.name)} ${column.doubt}. Correct the file, or use --drop to leave the column out, or --keep to read it as text.`,
  );
}
