import { formatReference, heldOutName, type Profile } from '@credence/contracts';

import type { Change } from '../audit/change.ts';
import type { DatasetVersion, Prisma, Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import type { StoredObject } from '../storage/objects.ts';

/** A version whose objects have all been stored. */
export interface Decoded
  extends StoredObject, Pick<DatasetVersion, 'valuesSha256' | 'indexSha256' | 'pixelsSha256'> {
  profile: Profile;
}

export const hashesOf = (
  version: Pick<Decoded, 'sha256' | 'valuesSha256' | 'indexSha256' | 'pixelsSha256'>,
): (string | null)[] => [
  version.sha256,
  version.valuesSha256,
  version.indexSha256,
  version.pixelsSha256,
];

/** Another version arrived meanwhile, so the rows must be split again with it in view. */
export class SplitsOutdated extends Error {}

/** The version that already holds a run's file, read with the same options. */
export function findSameVersion(
  tx: Transaction,
  run: Run,
  sha256: string,
): Promise<DatasetVersion | null> {
  const dataset = { projectId: run.projectId, name: run.target };
  const options = { equals: run.options as Prisma.InputJsonObject };
  return tx.datasetVersion.findFirst({
    where: { dataset, sha256, options, heldOutOf: null, archivedAt: null },
  });
}

/** @param earlier How many versions the dataset had when the rows were split. */
export async function registerDatasetVersion(
  it: Change,
  run: Run,
  { kept, heldOut, earlier }: { kept: Decoded; heldOut: Decoded | null; earlier: number },
): Promise<DatasetVersion> {
  const heldOutId = heldOut && (await insert(it, run, heldOutName(run.target), heldOut, null)).id;
  const version = await insert(it, run, run.target, kept, heldOutId);
  if (
    (await it.tx.datasetVersion.count({ where: { datasetId: version.datasetId } })) ===
    earlier + 1
  )
    return version;
  throw new SplitsOutdated();
}

async function insert(
  { tx, record }: Change,
  run: Run,
  name: string,
  decoded: Decoded,
  heldOutId: string | null,
): Promise<DatasetVersion> {
  const { projectId, createdById } = run;
  const { id: datasetId, lastNumber: number } = await tx.dataset.upsert({
    where: { projectId_name: { projectId, name } },
    create: { projectId, name, lastNumber: 1 },
    update: { lastNumber: { increment: 1 } },
  });
  const { sha256, valuesSha256, indexSha256, pixelsSha256 } = decoded;
  await record('datasetVersion.create', formatReference(name, number), {
    sha256,
    valuesSha256,
    indexSha256,
    pixelsSha256,
    run: run.id,
  });
  const options = run.options as Prisma.InputJsonObject;
  return tx.datasetVersion.create({
    data: { ...decoded, datasetId, number, options, heldOutId, createdById },
  });
}
