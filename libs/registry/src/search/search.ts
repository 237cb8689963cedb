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
  byValue,
  conditionsOf,
  given,
  sortKeyOf,
  type Criteria,
  type Ranking,
  type SortKey,
} from './criteria.ts';

const { sql, raw, empty } = Prisma;

const COLUMNS = { createdAt: 'timestamptz', number: 'float8', target: 'text' } as const;
const CURSOR_VALUES: Record<SortKey['type'], z.ZodType<string | number>> = {
  timestamptz: z.iso.datetime(),
  float8: z.number(),
  text: z.string(),
};

const joinsOf = (version: Prisma.Sql): Prisma.Sql =>
  sql`LEFT JOIN "ModelVersion" v ON v.id = ${version} LEFT JOIN "DatasetVersion" d ON d.id = o."datasetVersionId" LEFT JOIN "Dataset" s ON s.id = d."datasetId"`;

interface Listing<Node> {
  from: Prisma.Sql;
  /** The id of the listed row's version. */
  version: Prisma.Sql;
  where: Prisma.Sql;
  evaluations: Prisma.Sql;
  load: (ids: { in: string[] }) => Promise<Node[]>;
}

/** Pages by (key, id). Rows with no key come last, whichever the direction. */
async function search<Node extends { id: string }>(
  db: Database,
  { from, version, where, evaluations, load }: Listing<Node>,
  criteria: Criteria,
  { first, after, orderBy: { field, ...order } }: PageRequest<keyof typeof COLUMNS>,
  rankBy: Ranking | null | undefined,
): Promise<Page<Node>> {
  // Even joins that it drops keep PostgreSQL from counting by an index alone.
  const isJoined = [rankBy, criteria.dataset, criteria.tags?.[0], criteria.metrics?.[0]].some(
    Boolean,
  );
  const rows = sql`FROM ${from} ${isJoined ? joinsOf(version) : empty} WHERE ${where}`;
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
  const wanted = checkPageSize(first) + 1;
  const firstOf = (keyed: Prisma.Sql, nullable: boolean): Promise<{ id: string; key: unknown }[]> =>
    db.$queryRaw`
      SELECT DISTINCT * FROM (${keyed}) AS keyed WHERE true ${rest}
      ORDER BY key ${direction} ${raw(nullable ? 'NULLS LAST' : '')}, id ${direction} LIMIT ${wanted}
    `;
  const ranked =
    rankBy?.metric && last?.value !== null
      ? await firstOf(byValue(rankBy.metric, criteria, rows, evaluations), false)
      : [];
  // OFFSET 0 keeps a key that is a subquery from being worked out once for each use.
  const found =
    ranked.length === wanted
      ? ranked
      : await firstOf(
          sql`SELECT ${key.sql} AS key, o.id ${matching} ${raw(key.nullable ? 'OFFSET 0' : '')}`,
          key.nullable,
        );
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
    from: sql`"ModelVersion" o JOIN "Model" n ON n.id = o."modelId"`,
    version: sql`o.id`,
    where: sql`
      n."projectId" = ${authorize(caller, project, 'read')} AND (o."archivedAt" IS NOT NULL) = ${filter?.archived ?? false}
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
    from: sql`"Run" o`,
    version: sql`o."modelVersionId"`,
    where: sql`
      o."projectId" = ${authorize(caller, project, 'read')}
      ${given(filter?.kind, (kind) => sql`o.kind = ${kind}::"RunKind"`)}
      ${given(filter?.status, (status) => sql`o.status = ${status}::"RunStatus"`)}
      ${given(filter?.target, (target) => sql`o.target = ${target}`)}
    `,
    evaluations: sql`e."runId" = o.id`,
    load: (id: { in: string[] }) => db.run.findMany({ where: { id } }),
  };
  return search(db, listing, filter ?? {}, page, rankBy);
}
