import { z } from 'zod';

import { authorize, type Caller } from '../access/caller.ts';
import {
  Prisma,
  type ModelVersion,
  type Run,
  type RunKind,
  type RunStatus,
} from '../generated/client.ts';
import {
  checkPageSize,
  decodeCursor,
  pageFrom,
  type Filter,
  type Page,
  type PageRequest,
} from '../paging.ts';
import type { Database } from '../storage/database.ts';
import {
  conditionsOf,
  given,
  sortKeyOf,
  type Criteria,
  type Ranking,
  type SortKey,
} from './criteria.ts';

const { sql, raw } = Prisma;

const COLUMNS = { createdAt: 'timestamptz', number: 'float8', target: 'text' } as const;
const CURSOR_VALUES: Record<SortKey['type'], z.ZodType<string | number>> = {
  timestamptz: z.iso.datetime(),
  float8: z.number(),
  text: z.string(),
};

const DATASETS = sql`LEFT JOIN "DatasetVersion" d ON d.id = o."datasetVersionId" LEFT JOIN "Dataset" s ON s.id = d."datasetId"`;

interface Listing<Node> {
  /** FROM and WHERE. */
  rows: Prisma.Sql;
  evaluations: Prisma.Sql;
  load: (ids: { in: string[] }) => Promise<Node[]>;
}

/** Pages by (key, id). Rows with no key come last, whichever the direction. */
async function search<Node extends { id: string }>(
  db: Database,
  { rows, evaluations, load }: Listing<Node>,
  criteria: Criteria,
  { first, after, orderBy: { field, ...order } }: PageRequest<keyof typeof COLUMNS>,
  rankBy: Ranking | null | undefined,
): Promise<Page<Node>> {
  const matching = sql`${rows} ${conditionsOf(criteria, evaluations)}`;
  const key: SortKey = rankBy
    ? sortKeyOf(rankBy, evaluations)
    : { name: field, sql: raw(`o."${field}"`), type: COLUMNS[field], nullable: false };
  const ascending = (rankBy ?? order).direction === 'asc';
  const [direction, beyond] = ascending ? [raw('ASC'), raw('>')] : [raw('DESC'), raw('<')];
  const last = after
    ? decodeCursor(after, key.name, CURSOR_VALUES[key.type].nullable())
    : undefined;
  const rest = given(last, ({ value, id }) =>
    value === null
      ? sql`key IS NULL AND id ${beyond} ${id}`
      : sql`((key, id) ${beyond} (${value}::${raw(key.type)}, ${id}) ${raw(key.nullable ? 'OR key IS NULL' : '')})`,
  );
  // OFFSET 0 keeps a key that is a subquery from being worked out once for each use.
  const found = await db.$queryRaw<{ id: string; key: unknown }[]>`
    SELECT * FROM (SELECT o.id, ${key.sql} AS key ${matching} ${raw(key.nullable ? 'OFFSET 0' : '')}) AS keyed
    WHERE true ${rest}
    ORDER BY key ${direction} ${raw(key.nullable ? 'NULLS LAST' : '')}, id ${direction} LIMIT ${checkPageSize(first) + 1}
  `;
  const nodes = new Map(
    (await load({ in: found.map(({ id }) => id) })).map((node) => [node.id, node]),
  );
  return pageFrom(
    found.flatMap(({ id, key: value }) => (nodes.has(id) ? { node: nodes.get(id)!, value } : [])),
    first,
    key.name,
    async () => (await db.$queryRaw<[{ n: number }]>`SELECT count(*)::int AS n ${matching}`)[0].n,
  );
}

/** A version's metrics are those on the test split of its own dataset. */
export function listModelVersions(
  caller: Caller,
  project: string,
  filter: (Criteria & Filter<{ model: string; archived: boolean }>) | null | undefined,
  page: PageRequest<'number' | 'createdAt'>,
  rankBy?: Ranking | null,
): Promise<Page<ModelVersion>> {
  const { db } = caller.registry;
  const listing = {
    rows: sql`
      FROM "ModelVersion" o JOIN "Model" n ON n.id = o."modelId" LEFT JOIN "ModelVersion" v ON v.id = o.id ${DATASETS}
      WHERE n."projectId" = ${authorize(caller, project, 'read')} AND (o."archivedAt" IS NOT NULL) = ${filter?.archived ?? false}
      ${given(filter?.model, (name) => sql`n.name = ${name}`)}
    `,
    evaluations: sql`e."modelVersionId" = o.id AND e."datasetVersionId" IS NOT DISTINCT FROM o."datasetVersionId" AND (e.split = 'test' OR o."selfReported")`,
    load: (id: { in: string[] }) => db.modelVersion.findMany({ where: { id } }),
  };
  return search(db, listing, filter ?? {}, page, rankBy);
}

/** A run's metrics are those of its own evaluation, and its tags are its version's. */
export function listRuns(
  caller: Caller,
  project: string,
  filter:
    | (Criteria & Filter<{ kind: RunKind; status: RunStatus; target: string }>)
    | null
    | undefined,
  page: PageRequest<'createdAt' | 'target'>,
  rankBy?: Ranking | null,
): Promise<Page<Run>> {
  const { db } = caller.registry;
  const listing = {
    rows: sql`
      FROM "Run" o LEFT JOIN "ModelVersion" v ON v.id = o."modelVersionId" ${DATASETS}
      WHERE o."projectId" = ${authorize(caller, project, 'read')}
      ${given(filter?.kind, (kind) => sql`o.kind = ${kind}::"RunKind"`)}
      ${given(filter?.status, (status) => sql`o.status = ${status}::"RunStatus"`)}
      ${given(filter?.target, (target) => sql`o.target = ${target}`)}
    `,
    evaluations: sql`e."runId" = o.id`,
    load: (id: { in: string[] }) => db.run.findMany({ where: { id } }),
  };
  return search(db, listing, filter ?? {}, page, rankBy);
}
