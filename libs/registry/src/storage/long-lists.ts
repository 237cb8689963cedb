import type { EpochReport, Metric } from '@credence/contracts';

import { Prisma } from '../generated/client.ts';
import { given } from '../search/criteria.ts';
import type { Transaction } from './database.ts';

// Prisma takes ten times as long to make a row as it takes to parse it from columns of JSON.

const { sql, raw } = Prisma;

type Columns<Row> = { [Name in keyof Row]?: Row[Name][] };

interface List<Row> {
  /** The first is always read. */
  columns: [keyof Row & string, ...(keyof Row & string)[]];
  /** The table, condition and order of the rows of one `owner`. */
  rows: Prisma.Sql;
  rowAt(columns: Columns<Row>, i: number): Record<keyof Row, unknown>;
}

/** @param only The fields that will be read. The others are left undefined. */
async function listsOf<Row>(
  db: Transaction,
  owners: readonly string[],
  list: List<Row>,
  only?: string[],
): Promise<Row[][]> {
  const names = list.columns.filter((name, i) => i === 0 || (only?.includes(name) ?? true));
  const columns = names.map((name) => `'${name}', array_agg("${name}")`).join();
  const lists = await db.$queryRaw<{ text: string }[]>`
    SELECT (SELECT json_build_object(${raw(columns)})::text FROM (SELECT * FROM ${list.rows}) r) AS text
    FROM unnest(${owners}::text[]) WITH ORDINALITY AS owners(owner, place) ORDER BY place
  `;
  return lists.map(({ text }) => {
    const parsed = JSON.parse(text) as Columns<Row>;
    return (parsed[list.columns[0]] ?? []).map((_, i) => list.rowAt(parsed, i) as Row);
  });
}

/** @param names By default, all. */
export const metricsOfEvaluations = (
  db: Transaction,
  ids: readonly string[],
  names?: string[] | null,
  only?: string[],
): Promise<Metric[][]> =>
  listsOf<Metric>(
    db,
    ids,
    {
      columns: ['name', 'score', 'ood', 'value', 'low', 'high', 'reason'],
      rows: sql`"Metric" WHERE "evaluationId" = owner ${given(names, (wanted) => sql`name = ANY(${wanted})`)} ORDER BY position`,
      rowAt: (c, i) => ({
        name: c.name?.[i],
        score: c.score?.[i],
        ood: c.ood?.[i],
        value: c.value?.[i],
        low: c.low?.[i],
        high: c.high?.[i],
        reason: c.reason?.[i],
      }),
    },
    only,
  );

export const historiesOfRuns = (
  db: Transaction,
  ids: readonly string[],
  only?: string[],
): Promise<EpochReport[][]> =>
  listsOf<EpochReport>(
    db,
    ids,
    {
      columns: ['epoch', 'loss', 'validationLoss', 'seconds'],
      rows: sql`"Epoch" WHERE "runId" = owner ORDER BY epoch`,
      rowAt: (c, i) => ({
        epoch: c.epoch?.[i],
        loss: c.loss?.[i],
        validationLoss: c.validationLoss?.[i],
        seconds: c.seconds?.[i],
      }),
    },
    only,
  );
