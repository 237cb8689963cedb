import { existsSync } from 'node:fs';
import { join } from 'node:path';

import type { Job, JobResult, Progress, StoredTable } from '@credence/contracts';

import { asStoredTable } from '../datasets/versions.ts';
import type { Prisma, Upload } from '../generated/client.ts';
import type { ObjectCache } from '../storage/cache.ts';
import type { StoredObject } from '../storage/objects.ts';
import type { Attempt } from './attempt.ts';

/** A folder, and a way to have a job done in it. */
export interface Workshop {
  folder: string;
  /** For datasets, which many runs share. */
  cache?: ObjectCache;
  perform<J extends Job>(
    job: J,
    onProgress?: (progress: Progress) => void,
  ): Promise<Extract<JobResult, Pick<J, 'kind'>>>;
}

export async function fetchTables(
  { registry: { db, objects } }: Attempt,
  { folder, cache }: Workshop,
  where: Prisma.DatasetVersionWhereInput,
  { withPixels = false } = {},
): Promise<StoredTable[]> {
  const versions = await db.datasetVersion.findMany({
    where,
    include: { dataset: true },
    orderBy: { id: 'asc' },
  });
  for (const sha256 of versions.flatMap(({ valuesSha256, indexSha256, pixelsSha256 }) => [
    valuesSha256,
    indexSha256,
    ...(withPixels && pixelsSha256 ? [pixelsSha256] : []),
  ])) {
    // A run may use one table in two roles. A failed fetch ends the attempt, so what is there is whole.
    const path = join(folder, sha256);
    if (!existsSync(path)) await (cache ?? objects).fetchFile(sha256, path);
  }
  return versions.map(asStoredTable);
}

/** Makes an upload readable in the folder, under its hash. */
export async function fetchUpload(
  { registry: { db, inbox } }: Attempt,
  { folder }: Workshop,
  id: string,
): Promise<Upload> {
  const upload = await db.upload.findUniqueOrThrow({ where: { id } });
  const path = join(folder, upload.sha256);
  if (!existsSync(path)) await inbox.fetch(upload, path);
  return upload;
}

/** Stores an upload for good, once it is known still to have its hash. */
export async function keepUpload(
  attempt: Attempt,
  workshop: Workshop,
  id: string,
): Promise<StoredObject> {
  await using staged = attempt.registry.inbox.stage(await fetchUpload(attempt, workshop, id));
  return await staged.commit();
}

export const store = (
  { registry }: Attempt,
  { folder }: Workshop,
  file: string,
): Promise<StoredObject> => registry.objects.storeFile(join(folder, file));
