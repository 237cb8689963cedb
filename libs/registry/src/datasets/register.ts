import { formatReference, type Profile } from '@credence/contracts';

import { audit } from '../audit/events.ts';
import type { DatasetVersion, Prisma, Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import type { StoredObject } from '../storage/objects.ts';

export interface IngestedDataset {
  source: StoredObject;
  table: StoredObject;
  profile: Profile;
  /** How many versions the dataset had when the rows were split. */
  earlier: number;
}

/** Another version arrived meanwhile, so the rows must be split again with it in view. */
export class SplitsOutdated extends Error {}

/** The version that already holds a run's file, read with the same options. */
export function findSameVersion(
  tx: Transaction,
  run: Run,
  sha256: string,
): Promise<DatasetVersion | null> {
  const dataset = { projectId: run.projectId, name: run.target };
  return tx.datasetVersion.findFirst({
    where: { dataset, sha256, options: { equals: run.options as Prisma.InputJsonObject } },
  });
}

export async function registerDatasetVersion(
  tx: Transaction,
  run: Run,
  ingested: IngestedDataset,
): Promise<DatasetVersion> {
  const { projectId, target: name, createdById } = run;
  const { source, table, profile, earlier } = ingested;
  const { id: datasetId, lastNumber: number } = await tx.dataset.upsert({
    where: { projectId_name: { projectId, name } },
    create: { projectId, name, lastNumber: 1 },
    update: { lastNumber: { increment: 1 } },
  });
  if ((await tx.datasetVersion.count({ where: { datasetId } })) !== earlier)
    throw new SplitsOutdated();

  const options = run.options as Prisma.InputJsonObject;
  await audit(tx, run, 'datasetVersion.create', formatReference(name, number), {
    sha256: source.sha256,
    run: run.id,
  });
  return tx.datasetVersion.create({
    data: {
      datasetId,
      number,
      ...source,
      tableSha256: table.sha256,
      options,
      profile,
      createdById,
    },
  });
}
