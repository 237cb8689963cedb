import type { EpochReport, Metric } from '@credence/contracts';

import { Prisma } from '../generated/client.ts';
import { given } from '../search/criteria.ts';
import type { Transaction } from './database.ts';

// Prisma takes ten times as long to make a row as it takes to parse it from columns of JSON.

const { sql, raw } = Prisma;

type Columns<Row> = { [Name in keyof Row]: Row[Name][] };

/** @param rows The table, condition and order of the rows of one `owner`. */
async function listsOf<Row>(
  db: Transaction,
  owners: readonly string[],
  names: (keyof Row & string)[],
  rows: Prisma.Sql,
  rowAt: (columns: Columns<Row>, i: number) => Row,
): Promise<Row[][]> {
  const columns = names.map((name) => `'${name}', array_agg("${name}")`).join();
  const lists = await db.$queryRaw<{ list: string }[]>`
    SELECT (SELECT json_build_object(${raw(columns)})::text FROM (SELECT * FROM ${rows}) r) AS list
    FROM unnest(${owners}::text[]) WITH ORDINALITY AS owners(owner, place) ORDER BY place
  `;
  return lists.map(({ list }) => {
    const parsed = JSON.parse(list) as Columns<Row>;
    return (parsed[names[0]!] ?? []).map((_, i) => rowAt(parsed, i));
  });
}

/** @param names By default, all. */
export const metricsOfEvaluations = (
  db: Transaction,
  ids: readonly string[],
  names?: string[] | null,
): Promise<Metric[][]> =>
  listsOf<Metric>(
    db,
    ids,
    ['name', 'score', 'ood', 'value', 'low', 'high', 'reason'],
    sql`"Metric" WHERE "evaluationId" = owner ${given(names, (wanted) => sql`name = ANY(${wanted})`)} ORDER BY position`,
    (c, i) => ({
      name: c.name[i]!,
      score: c.score[i]!,
      ood: c.ood[i]!,
      value: c.value[i]!,
      low: c.low[i]!,
      high: c.high[i]!,
      reason: c.reason[i]!,
    }),
  );

export const historiesOfRuns = (
  db: Transaction,
  ids: readonly string[],
): Promise<EpochReport[][]> =>
  listsOf<EpochReport>(
    db,
    ids,
    ['epoch', 'loss', 'validationLoss', 'seconds'],
    sql`"Epoch" WHERE "runId" = owner ORDER BY epoch`,
    (c, i) => ({
      epoch: c.epoch[i]!,
      loss: c.loss[i]!,
      validationLoss: c.validationLoss[i]!,
      seconds: c.seconds[i]!,
    }),
  );
