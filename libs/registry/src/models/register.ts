import { formatReference, type Manifest } from '@credence/contracts';

import type { Change } from '../audit/change.ts';
import type { ModelVersion, Run } from '../generated/client.ts';
import type { StoredObject } from '../storage/objects.ts';

/** Takes a stored object, not a file, so that no version can exist before its bytes do. */
export async function registerModelVersion(
  { tx, record }: Change,
  run: Run,
  bundle: StoredObject,
  manifest: Manifest,
  sourceSha256?: string,
): Promise<ModelVersion> {
  const { projectId, target: name, createdById } = run;
  const { id: modelId, lastNumber: number } = await tx.model.upsert({
    where: { projectId_name: { projectId, name } },
    create: { projectId, name, lastNumber: 1 },
    update: { lastNumber: { increment: 1 } },
  });
  await record('modelVersion.create', formatReference(name, number), {
    sha256: bundle.sha256,
    run: run.id,
    sourceSha256,
  });
  return tx.modelVersion.create({
    data: {
      modelId,
      number,
      ...bundle,
      method: manifest.method,
      manifest,
      sourceSha256,
      selfReported: run.kind === 'REPORT',
      datasetVersionId: run.datasetVersionId,
      baseId: run.baseId,
      runId: run.id,
      createdById,
    },
  });
}
