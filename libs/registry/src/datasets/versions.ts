import { formatReference, parseReference, profile, type StoredTable } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { Dataset, DatasetVersion } from '../generated/client.ts';
import {
  containing,
  pageOf,
  paginate,
  type Filter,
  type Page,
  type PageRequest,
} from '../paging.ts';
import { noSuchVersion } from '../references.ts';

export type NamedDatasetVersion = DatasetVersion & { dataset: Dataset };

/** @param reference `NAME@N`, or `NAME` for the latest. */
export async function getDatasetVersion(
  caller: Caller,
  project: string,
  reference: string,
): Promise<NamedDatasetVersion> {
  const projectId = authorize(caller, project, 'read');
  const { name, number } = parseReference(reference);
  const { db } = caller.registry;
  const version = await db.datasetVersion.findFirst({
    where: { dataset: { projectId, name }, number },
    orderBy: { number: 'desc' },
    include: { dataset: true },
  });
  if (version) return version;
  throw noSuchVersion('dataset', reference, await db.dataset.findMany({ where: { projectId } }));
}

export function listDatasets(
  caller: Caller,
  project: string,
  filter: Filter<{ nameContains: string }>,
  page: PageRequest<'name' | 'createdAt'>,
): Promise<Page<Dataset>> {
  const projectId = authorize(caller, project, 'read');
  return pageOf(
    caller.registry.db.dataset,
    { projectId, name: containing(filter?.nameContains) },
    page,
  );
}

/** For a dataset that the caller has already been given. Prisma batches calls made in one tick. */
export function versionsOfDataset(
  { registry: { db } }: Caller,
  { id }: Dataset,
  page: PageRequest<'number' | 'createdAt'>,
): Promise<Page<DatasetVersion>> {
  return paginate(page, {
    find: (args) => db.dataset.findUnique({ where: { id } }).versions(args),
    count: async () =>
      (await db.dataset.findUniqueOrThrow({ where: { id }, include: { _count: true } }))._count
        .versions,
  });
}

/** A version as a job sees it: its files are named by their hashes. */
export const asStoredTable = (version: NamedDatasetVersion): StoredTable => ({
  reference: formatReference(version.dataset.name, version.number),
  values: version.valuesSha256,
  index: version.indexSha256,
  pixels: version.pixelsSha256,
  profile: profile.parse(version.profile),
});
