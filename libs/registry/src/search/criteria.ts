import { badInput, LIMITS, parseReference, pastLimit } from '@credence/contracts';

import { definitionOf, ownScore } from '../evaluations/definitions.ts';
import { Prisma } from '../generated/client.ts';
import type { Direction, Filter } from '../paging.ts';

// SQL for lists of versions and of runs. In it `o` is the listed row, `v` its version, and `d` and `s` its
// dataset version and dataset.

const { sql, empty } = Prisma;

type Optional<Fields> = NonNullable<Filter<Fields>>;

/** By default, the version's own score. */
export type MetricChoice = { name: string } & Optional<{ score: string; ood: string }>;

type Bounds = Optional<{ atLeast: number; atMost: number }>;

export type Criteria = Optional<{
  method: string;
  dataset: string;
  tags: ({ key: string } & Optional<{ value: string }>)[];
  metrics: (MetricChoice & Bounds)[];
}>;

export type Ranking = { direction: Direction } & Optional<{
  metric: MetricChoice;
  tag: string;
  field: 'method' | 'dataset';
}>;

/** What rows are ordered by. */
export interface SortKey {
  /** Ties a cursor to this order. */
  name: string;
  sql: Prisma.Sql;
  type: 'text' | 'float8' | 'timestamptz';
  nullable: boolean;
}

/** Nothing, for a value that was not given. */
export const given = <T>(
  value: T | null | undefined,
  condition: (value: T) => Prisma.Sql,
): Prisma.Sql => (value === null || value === undefined ? empty : sql`AND ${condition(value)}`);

const OWN_SCORES = {
  errorScore: '{errorScore}',
  oodScore: '{oodScore}',
  explanations: ['{explanations,0}'],
};

/** @param evaluations The condition on `e` that picks the listed row's. The newest value counts. */
function metricOf({ name, score, ood }: MetricChoice, evaluations: Prisma.Sql): Prisma.Sql {
  if ((definitionOf(name).group === 'ood') !== Boolean(ood))
    throw badInput(
      ood ? `${name} is not about an OOD set.` : `${name} needs an OOD set, as in ${name}:NAME.`,
    );
  const wanted = score
    ? sql`${score}`
    : sql`v.manifest #>> ${ownScore(name, OWN_SCORES)}::text::text[]`;
  return sql`(
    SELECT m.value FROM "Evaluation" e JOIN "Metric" m ON m."evaluationId" = e.id
    WHERE ${evaluations} AND m.name = ${name} AND (m.score IS NULL OR m.score = ${wanted})
    ${given(ood, (set) => sql`${set} IN (m.ood, split_part(m.ood, '@', 1))`)}
    ORDER BY e."createdAt" DESC LIMIT 1
  )`;
}

const within = ({ atLeast, atMost }: Bounds): Prisma.Sql =>
  sql`BETWEEN coalesce(${atLeast ?? null}::float8, '-Infinity') AND coalesce(${atMost ?? null}::float8, 'Infinity')`;

const identityOf = ({ name, score, ood }: MetricChoice): string =>
  JSON.stringify([name, score, ood]);

/** The `key` and `id` of the matching rows that have a metric. An index of all values gives them in order, so a page need not look at the rest. */
export function byValue(
  metric: MetricChoice,
  criteria: Criteria,
  rows: Prisma.Sql,
  evaluations: Prisma.Sql,
): Prisma.Sql {
  const bounds = criteria.metrics?.find((each) => identityOf(each) === identityOf(metric));
  const metrics = criteria.metrics?.filter((each) => each !== bounds) ?? null;
  // PostgreSQL would expect almost no row to pass a bare equality, and so would not stop early.
  const counts = sql`coalesce(${metricOf(metric, evaluations)} = c.value, false)`;
  return sql`
    SELECT c.value AS key, listed.id FROM "Metric" c JOIN "Evaluation" e ON e.id = c."evaluationId",
      LATERAL (SELECT o.id ${rows} ${conditionsOf({ ...criteria, metrics }, evaluations)} AND ${evaluations} AND ${counts}) listed
    WHERE c.name = ${metric.name} AND c.value ${within(bounds ?? {})}
  `;
}

export function conditionsOf(criteria: Criteria, evaluations: Prisma.Sql): Prisma.Sql {
  const [tags, metrics] = [criteria.tags ?? [], criteria.metrics ?? []];
  if (tags.length + metrics.length > LIMITS.tags)
    throw pastLimit('The filter', LIMITS.tags, 'tags and metrics');
  const dataset = criteria.dataset ? parseReference(criteria.dataset) : undefined;
  return Prisma.join(
    [
      given(criteria.method, (method) => sql`o.method = ${method}`),
      given(dataset?.name, (name) => sql`s.name = ${name}`),
      given(dataset?.number, (number) => sql`d.number = ${number}`),
      ...tags.map(
        ({ key, value }) =>
          sql`AND v.tags ->> ${key}::text ${typeof value === 'string' ? sql`= ${value}` : sql`IS NOT NULL`}`,
      ),
      ...metrics.map((metric) => sql`AND ${metricOf(metric, evaluations)} ${within(metric)}`),
    ],
    ' ',
  );
}

export function sortKeyOf({ metric, tag, field }: Ranking, evaluations: Prisma.Sql): SortKey {
  if ([metric, tag, field].filter(Boolean).length !== 1)
    throw badInput('Rank by one of a metric, a tag and a field.');
  const name = JSON.stringify([metric?.name, metric?.score, metric?.ood, tag, field]);
  if (metric) return { name, sql: metricOf(metric, evaluations), type: 'float8', nullable: true };
  const columns = {
    method: sql`o.method`,
    dataset: sql`s.name || ' ' || lpad(d.number::text, 10, '0')`,
  };
  return {
    name,
    sql: field ? columns[field] : sql`v.tags ->> ${tag}::text`,
    type: 'text',
    nullable: true,
  };
}
