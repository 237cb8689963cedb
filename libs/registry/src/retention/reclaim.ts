import { badInput, conflict } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { Registry } from '../registry.ts';
import { contentKey } from '../storage/objects.ts';
import { lockObjects, mayRemove, REFERENCES } from '../storage/references.ts';

export const GRACE_HOURS = 7 * 24;
/** Runs cannot end while a batch is being removed. */
const AT_ONCE = 50;

/** Starts the grace period of the objects of something that is being deleted. */
export async function release({ tx, projectId }: Change, hashes: (string | null)[]): Promise<void> {
  for (const sha256 of new Set(hashes.filter((each) => each !== null)))
    await tx.releasedObject.upsert({
      where: { sha256 },
      create: { sha256, projectId },
      update: { projectId, releasedAt: new Date() },
    });
}

export interface Reclaimed {
  objects: number;
  bytes: number;
}

/** Removes the released objects that are past their grace period, and that nothing refers to. */
export async function reclaim(
  { db, objects }: Registry,
  graceHours = GRACE_HOURS,
  projectId?: string,
): Promise<Reclaimed> {
  const where = { projectId, releasedAt: { lte: new Date(Date.now() - graceHours * 3600_000) } };
  const total = { objects: 0, bytes: 0 };
  while (await db.releasedObject.findFirst({ where })) {
    const allowed = await db.$transaction(async (tx) => {
      if (!(await mayRemove(tx))) return false;
      await lockObjects(tx);
      const due = (await tx.releasedObject.findMany({ where, take: AT_ONCE })).map(
        ({ sha256 }) => sha256,
      );
      const unused = await tx.$queryRaw<{ sha256: string }[]>`
        SELECT unnest(${due}::text[]) AS sha256 EXCEPT SELECT sha256 FROM ${REFERENCES} AS r
      `;
      for (const { sha256 } of unused) {
        total.bytes += (await objects.sizeOf(sha256)) ?? 0;
        total.objects++;
        await objects.remove(contentKey(sha256));
        await tx.keptAnalysis.deleteMany({ where: { file: sha256 } });
      }
      await tx.releasedObject.deleteMany({ where: { ...where, sha256: { in: due } } });
      return true;
    });
    if (allowed) continue;
    // Upkeep comes back by itself, but an admin must know.
    if (projectId) throw conflict('A backup is being made. Reclaim storage once it has ended.');
    break;
  }
  return total;
}

/** For an admin who will not wait for the usual grace period. */
export async function reclaimStorage(
  caller: Caller,
  project: string,
  graceHours: number,
): Promise<Reclaimed> {
  const projectId = authorize(caller, project, 'administer');
  if (!(graceHours >= 0 && graceHours <= GRACE_HOURS))
    throw badInput(`The grace period is from 0 to ${GRACE_HOURS} hours.`);
  const reclaimed = await reclaim(caller.registry, graceHours, projectId);
  await changeAs(caller, projectId, ({ record }) =>
    record('storage.reclaim', project, { graceHours, ...reclaimed }),
  );
  return reclaimed;
}
