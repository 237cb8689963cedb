import { Prisma } from '../generated/client.ts';
import type { Transaction } from './database.ts';

/** Every stored object that something refers to: its `sha256`, `projectId` and `owner`. */
export const REFERENCES = Prisma.sql`(
  SELECT unnest(ARRAY[v.sha256, v."valuesSha256", v."indexSha256", v."pixelsSha256"]) AS sha256,
    d."projectId", d.name || '@' || v.number AS owner
  FROM "DatasetVersion" v JOIN "Dataset" d ON d.id = v."datasetId"
  UNION ALL
  SELECT unnest(ARRAY[v.sha256, v."sourceSha256", e.sha256, e."mapsSha256"]), m."projectId", m.name || '@' || v.number
  FROM "ModelVersion" v JOIN "Model" m ON m.id = v."modelId" LEFT JOIN "Evaluation" e ON e."modelVersionId" = v.id
)`;

// Equal bytes are one object, so a run may be about to refer to one that nothing else does.
// It checks that its objects exist while it holds this lock, and they are removed only while none does.

export const pinObjects = (tx: Transaction): Promise<number> =>
  tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(hashtext('credence objects'))`;

export const lockObjects = (tx: Transaction): Promise<number> =>
  tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('credence objects'))`;

/** A backup holds this lock alone, and so finds every object and upload of its snapshot still there. */
export const BACKUP_LOCK = "hashtext('credence backup')";

/** False while a backup is being made. If true, none begins until the transaction ends. */
export async function mayRemove(tx: Transaction): Promise<boolean> {
  const [row] = await tx.$queryRaw<{ may: boolean }[]>`
    SELECT pg_try_advisory_xact_lock_shared(${Prisma.raw(BACKUP_LOCK)}) AS may
  `;
  return row!.may;
}
