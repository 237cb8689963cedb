import { SPLITS, type Split } from '@credence/contracts';

import { literal, type Database } from '../database.ts';

/** In the order of SPLITS. */
const TENTHS = [7, 1, 1, 1];

/**
 * Deals new rows, one at a time, to whichever split is furthest below its share.
 * @param known The rows that each split already has.
 * @param turn Rotates the ties, so that many small classes do not all favour one split.
 */
export function deal(fresh: number, known: number[], turn: number): number[] {
  const order = [0, ...[0, 1, 2].map((i) => 1 + ((i + turn) % 3))];
  const counts = [...known];
  let total = known.reduce((a, b) => a + b);
  const deficit = (split: number): number => TENTHS[split]! * total - 10 * counts[split]!;
  for (let row = 0; row < fresh; row++) {
    total++;
    counts[order.reduce((best, split) => (deficit(split) > deficit(best) ? split : best))]!++;
  }
  return counts.map((count, split) => count - known[split]!);
}

/**
 * Creates `placed`, which is `keyed` with a split for each row.
 * @param stratum The position of the column to stratify by, if any.
 * @param earlier The tables of earlier versions. A row that any of them holds keeps its split.
 */
export async function splitRows(
  db: Database,
  stratum: number | undefined,
  earlier: string[],
): Promise<Record<Split, number>> {
  const known =
    earlier.length > 0
      ? `SELECT key, min(split) AS split FROM read_parquet([${earlier.map(literal).join()}], union_by_name = true) GROUP BY key`
      : 'SELECT NULL::VARCHAR AS key, NULL::VARCHAR AS split';
  await db.query(`
    CREATE TABLE matched AS
    SELECT keyed.*, known.split, ${stratum === undefined ? '0' : `dense_rank() OVER (ORDER BY c${stratum}) - 1`} AS stratum
    FROM keyed JOIN typed USING (position) LEFT JOIN (${known}) known USING (key)
  `);

  const strata = await db.query<{ fresh: number; known: number[] }>(`
    SELECT count(*) FILTER (split IS NULL)::DOUBLE AS fresh,
      [${SPLITS.map((split) => `count(*) FILTER (split = '${split}')`).join()}]::DOUBLE[] AS known
    FROM matched GROUP BY stratum ORDER BY stratum
  `);
  const dealt = strata.map((each, turn) => deal(each.fresh, each.known, turn));
  await db.query(`
    CREATE TABLE placed AS
    WITH quotas(stratum, train, validation, calibration, test) AS (
      VALUES ${dealt.map((counts, i) => `(${i}, ${counts.join()})`).join()}
    ), ranked AS (
      SELECT *, row_number() OVER (PARTITION BY stratum, split ORDER BY shuffle, key) AS n FROM matched
    )
    SELECT position, key, shuffle, coalesce(split, CASE
      WHEN n <= train THEN 'train'
      WHEN n <= train + validation THEN 'validation'
      WHEN n <= train + validation + calibration THEN 'calibration'
      ELSE 'test' END) AS split
    FROM ranked JOIN quotas USING (stratum)
  `);

  const size = (split: number): number =>
    strata.reduce((total, each, i) => total + each.known[split]! + dealt[i]![split]!, 0);
  return { train: size(0), validation: size(1), calibration: size(2), test: size(3) };
}
