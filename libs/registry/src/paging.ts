import { badInput, LIMITS } from '@credence/contracts';
import { z } from 'zod';

export type Direction = 'asc' | 'desc';

export interface PageRequest<Field extends string> {
  first: number;
  after?: string | null | undefined;
  orderBy: { field: Field; direction: Direction };
}

export interface Page<Node> {
  edges: { cursor: string; node: Node }[];
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  /** Counts the rows of all pages. Only callers who want that pay for it. */
  count: () => Promise<number>;
}

type Sortable = string | number | Date;

/** What a cursor holds for each field that is not text. Prisma would fail on anything else. */
const VALUES: Record<string, z.ZodType<Sortable>> = {
  createdAt: z.iso.datetime(),
  number: z.int32(),
};

interface Source<Node> {
  find: (args: { where: object; orderBy: object[]; take: number }) => Promise<Node[] | null>;
  count: () => Promise<number>;
}

/** Pages by (field, id), so rows that tie, or arrive between pages, are neither repeated nor skipped. */
async function paginate<
  Field extends string,
  Node extends Record<Field, Sortable> & { id: string },
>(
  { first, after, orderBy: { field, direction } }: PageRequest<Field>,
  { find, count }: Source<Node>,
): Promise<Page<Node>> {
  const beyond = direction === 'asc' ? 'gt' : 'lt';
  const last = after ? decodeCursor(after, field, VALUES[field] ?? z.string()) : undefined;
  const where = last && {
    OR: [{ [field]: { [beyond]: last.value } }, { [field]: last.value, id: { [beyond]: last.id } }],
  };
  const orderBy = [{ [field]: direction }, { id: direction }];
  const found = (await find({ where: where ?? {}, orderBy, take: checkPageSize(first) + 1 })) ?? [];
  return pageFrom(
    found.map((node) => ({ node, value: node[field] })),
    first,
    field,
    count,
  );
}

export function checkPageSize(first: number): number {
  if (first >= 0 && first <= LIMITS.pageSize) return first;
  throw badInput(`A page has from 0 to ${LIMITS.pageSize} rows.`);
}

/** @param found One more than `first`, if there is a next page. Each has the value that it is ordered by. */
export function pageFrom<Node extends { id: string }>(
  found: { node: Node; value: unknown }[],
  first: number,
  order: string,
  count: Page<Node>['count'],
): Page<Node> {
  const edges = found.slice(0, first).map(({ node, value }) => ({
    node,
    cursor: Buffer.from(JSON.stringify([order, value, node.id])).toString('base64url'),
  }));
  const pageInfo = { hasNextPage: found.length > first, endCursor: edges.at(-1)?.cursor ?? null };
  return { edges, nodes: edges.map(({ node }) => node), pageInfo, count };
}

interface Table<Where, Node> {
  findMany(args: { where: Where; orderBy: object[]; take: number }): Promise<Node[]>;
  count(args: { where: Where }): Promise<number>;
}

/** A page of the rows of a table that match `where`. */
export const pageOf = <
  Where extends object,
  Field extends string,
  Node extends Record<Field, Sortable> & { id: string },
>(
  table: Table<NoInfer<Where>, Node>,
  where: Where,
  page: PageRequest<Field>,
): Promise<Page<Node>> =>
  paginate(page, {
    find: (args) => table.findMany({ ...args, where: { ...where, AND: args.where } }),
    count: () => table.count({ where }),
  });

export type VersionsRequest = PageRequest<'number' | 'createdAt'>;

/** A page of a model's or a dataset's versions: those in use, or else the archived ones. */
export function pageOfVersions<Node extends { id: string; number: number; createdAt: Date }>(
  page: VersionsRequest,
  archived: boolean,
  find: Source<Node>['find'],
  owner: (include: {
    _count: { select: { versions: { where: object } } };
  }) => Promise<{ _count: { versions: number } }>,
): Promise<Page<Node>> {
  const where = { archivedAt: archived ? { not: null } : null };
  return paginate(page, {
    find: (args) => find({ ...args, where: { ...where, ...args.where } }),
    count: async () =>
      (await owner({ _count: { select: { versions: { where } } } }))._count.versions,
  });
}

export function decodeCursor<Value>(
  cursor: string,
  order: string,
  values: z.ZodType<Value>,
): { value: Value; id: string } {
  const parts = z.tuple([z.literal(order), values, z.string()]);
  try {
    const [, value, id] = parts.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return { value, id };
  } catch {
    throw badInput('"after" is not a cursor of this list in this order.');
  }
}

/** GraphQL gives null for an absent filter, where Prisma wants nothing at all. */
export type Filter<Fields> = { [Name in keyof Fields]?: Fields[Name] | null } | null | undefined;

/** Matches names that hold this text. In a LIKE pattern, `_` and `%` would otherwise be wildcards. */
export const containing = (
  text?: string | null,
): { contains: string; mode: 'insensitive' } | undefined =>
  text ? { contains: text.replaceAll(/[\\%_]/g, String.raw`\$&`), mode: 'insensitive' } : undefined;
