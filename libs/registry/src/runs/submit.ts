import type { Caller } from '../access/caller.ts';
import { audit } from '../audit/events.ts';
import type { Prisma, Run } from '../generated/client.ts';

/** Creates a run, its audit event and its job in one transaction. The caller has checked the request. */
export function submitRun(
  { registry: { db, queue }, user }: Caller,
  data: Omit<Prisma.RunUncheckedCreateInput, 'createdById'>,
): Promise<Run> {
  return db.$transaction(async (tx) => {
    const run = await tx.run.create({ data: { ...data, createdById: user.id } });
    await audit(tx, run, 'run.create', run.id, { kind: run.kind, target: run.target });
    await queue.enqueue(tx, run.id);
    return run;
  });
}
