import {
  badInput,
  checkName,
  formatReference,
  parseModelReference,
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
  pageOfVersions,
  type Filter,
  type Page,
  type PageRequest,
  type VersionsRequest,
} from '../paging.ts';
import { checkNotArchived, noSuchName, noSuchVersion } from '../references.ts';

export type NamedModelVersion = ModelVersion & { model: Model };

export const referenceOf = ({ model, number }: NamedModelVersion): string =>
  formatReference(model.name, number);

/** @param reference `NAME@N`, `NAME@alias`, or `NAME` for the latest that is not archived. */
export async function getModelVersion(
  caller: Caller,
  project: string,
  reference: string,
): Promise<NamedModelVersion> {
  const projectId = authorize(caller, project, 'read');
  const parsed = parseModelReference(reference);
  const { name, number, alias } = parsed;
  const { db } = caller.registry;
  const version = await db.modelVersion.findFirst({
    where: {
      model: { projectId, name },
      ...(alias && { aliases: { some: { name: alias } } }),
      ...(number === undefined ? { archivedAt: null } : { number }),
    },
    orderBy: { number: 'desc' },
    include: { model: true },
  });
  if (version) return version;
  throw noSuchVersion('model', parsed, await db.model.findMany({ where: { projectId } }));
}

export async function getModel(caller: Caller, project: string, name: string): Promise<Model> {
  const projectId = authorize(caller, project, 'read');
  const { db } = caller.registry;
  const model = await db.model.findFirst({ where: { projectId, name: checkName(name) } });
  if (model) return model;
  throw noSuchName('model', name, await db.model.findMany({ where: { projectId } }));
}

/** A version that can predict, and the data that it was fitted on. */
export async function getRunnable(
  caller: Caller,
  project: string,
  reference: string,
): Promise<NamedModelVersion & { datasetVersionId: string }> {
  const version = await getModelVersion(caller, project, reference);
  checkNotArchived(referenceOf(version), version);
  if (!version.selfReported) return { ...version, datasetVersionId: version.datasetVersionId! };
  throw badInput(
    `${referenceOf(version)} is self-reported predictions, so Credence cannot run it.`,
  );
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
    { projectId, name: containing(filter?.nameContains), versions: { some: {} } },
    page,
  );
}

/** For a model that the caller has already been given. Prisma batches calls made in one tick. */
export function versionsOfModel(
  { registry: { db } }: Caller,
  { id }: Model,
  page: VersionsRequest,
  archived: boolean,
): Promise<Page<ModelVersion>> {
  return pageOfVersions(
    page,
    archived,
    (args) => db.model.findUnique({ where: { id } }).versions(args),
    (include) => db.model.findUniqueOrThrow({ where: { id }, include }),
  );
}
