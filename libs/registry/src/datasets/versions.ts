import {
  datasetOptions,
  findColumn,
  formatReference,
  parseReference,
  profile,
  type StoredTable,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { Dataset, DatasetVersion } from '../generated/client.ts';
import {
  containing,
  pageOf,
  pageOfVersions,
  type Filter,
  type Page,
  type PageRequest,
  type VersionsRequest,
} from '../paging.ts';
import { noSuchVersion } from '../references.ts';
import type { Transaction } from '../storage/database.ts';

export type NamedDatasetVersion = DatasetVersion & { dataset: Dataset };

export const datasetReferenceOf = ({ dataset, number }: NamedDatasetVersion): string =>
  formatReference(dataset.name, number);

/** @param reference `NAME@N`, or `NAME` for the latest that is not archived. */
export const getDatasetVersion = async (
  caller: Caller,
  project: string,
  reference: string,
): Promise<NamedDatasetVersion> =>
  findDatasetVersion(caller.registry.db, authorize(caller, project, 'read'), reference);

export async function findDatasetVersion(
  tx: Transaction,
  projectId: string,
  reference: string,
): Promise<NamedDatasetVersion> {
  const { name, number } = parseReference(reference);
  const version = await tx.datasetVersion.findFirst({
    where: {
      dataset: { projectId, name },
      ...(number === undefined ? { archivedAt: null } : { number }),
    },
    orderBy: { number: 'desc' },
    include: { dataset: true },
  });
  if (version) return version;
  throw noSuchVersion(
    'dataset',
    { name, number },
    await tx.dataset.findMany({ where: { projectId } }),
  );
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
    { projectId, name: containing(filter?.nameContains), versions: { some: {} } },
    page,
  );
}

/** For a dataset that the caller has already been given. Prisma batches calls made in one tick. */
export function versionsOfDataset(
  { registry: { db } }: Caller,
  { id }: Dataset,
  page: VersionsRequest,
  archived: boolean,
): Promise<Page<DatasetVersion>> {
  return pageOfVersions(
    page,
    archived,
    (args) => db.dataset.findUnique({ where: { id } }).versions(args),
    (include) => db.dataset.findUniqueOrThrow({ where: { id }, include }),
  );
}

/** A version as a job sees it: its files are named by their hashes. */
export function asStoredTable(version: NamedDatasetVersion): StoredTable {
  const parsed = profile.parse(version.profile);
  const { group } = datasetOptions.parse(version.options);
  const names = parsed.columns.map(({ name }) => name);
  return {
    reference: datasetReferenceOf(version),
    values: version.valuesSha256,
    index: version.indexSha256,
    pixels: version.pixelsSha256,
    // Held-out rows have their source's options, but were not split by them.
    ...(group !== null &&
      ['group', 'time', 'file'].includes(parsed.splitRule) && {
        group: findColumn(names, group, 'groups'),
      }),
    profile: parsed,
  };
}

export const storedTableById = async (tx: Transaction, id: string): Promise<StoredTable> =>
  asStoredTable(
    await tx.datasetVersion.findUniqueOrThrow({ where: { id }, include: { dataset: true } }),
  );
