import {
  parseReference,
  profileReadBy,
  type Manifest,
  type NamedProfile,
  type Profile,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { Model, ModelVersion } from '../generated/client.ts';
import {
  containing,
  pageOf,
  paginate,
  type Filter,
  type Page,
  type PageRequest,
} from '../paging.ts';
import { noSuchVersion } from '../references.ts';

export type NamedModelVersion = ModelVersion & { model: Model };

/** @param reference `NAME@N`, or `NAME` for the latest. */
export async function getModelVersion(
  caller: Caller,
  project: string,
  reference: string,
): Promise<NamedModelVersion> {
  const projectId = authorize(caller, project, 'read');
  const { name, number } = parseReference(reference);
  const { db } = caller.registry;
  const version = await db.modelVersion.findFirst({
    where: { model: { projectId, name }, number },
    orderBy: { number: 'desc' },
    include: { model: true },
  });
  if (version) return version;
  throw noSuchVersion('model', reference, await db.model.findMany({ where: { projectId } }));
}

/** A version's training data, in which the features are the columns that it reads. */
export const profileOf = (manifest: Manifest, trainedOn: NamedProfile): Profile =>
  profileReadBy((manifest.bases[0] ?? manifest).options, trainedOn);

export function listModels(
  caller: Caller,
  project: string,
  filter: Filter<{ nameContains: string }>,
  page: PageRequest<'name' | 'createdAt'>,
): Promise<Page<Model>> {
  const projectId = authorize(caller, project, 'read');
  return pageOf(
    caller.registry.db.model,
    { projectId, name: containing(filter?.nameContains) },
    page,
  );
}

export function listModelVersions(
  caller: Caller,
  project: string,
  filter: Filter<{ model: string; method: string; dataset: string }>,
  page: PageRequest<'number' | 'createdAt'>,
): Promise<Page<ModelVersion>> {
  const projectId = authorize(caller, project, 'read');
  const dataset = filter?.dataset ? parseReference(filter.dataset) : undefined;
  const where = {
    model: { projectId, name: filter?.model ?? undefined },
    method: filter?.method ?? undefined,
    datasetVersion: dataset && { dataset: { name: dataset.name }, number: dataset.number },
  };
  return pageOf(caller.registry.db.modelVersion, where, page);
}

/** For a model that the caller has already been given. Prisma batches calls made in one tick. */
export function versionsOfModel(
  { registry: { db } }: Caller,
  { id }: Model,
  page: PageRequest<'number' | 'createdAt'>,
): Promise<Page<ModelVersion>> {
  return paginate(page, {
    find: (args) => db.model.findUnique({ where: { id } }).versions(args),
    count: async () =>
      (await db.model.findUniqueOrThrow({ where: { id }, include: { _count: true } }))._count
        .versions,
  });
}
