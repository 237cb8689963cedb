import type { Caller } from '../access/caller.ts';
import { audit } from '../audit/events.ts';
import type { Prisma, Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import type { Queue } from './queue.ts';

export type RunData = Omit<Prisma.RunUncheckedCreateInput, 'createdById'>;

/** Creates a run, its audit event and its job in one transaction. The caller has checked the request. */
export const submitRun = ({ registry: { db, queue }, user }: Caller, data: RunData): Promise<Run> =>
  db.$transaction((tx) => createRun(tx, queue, { ...data, createdById: user.id }));

export async function createRun(
  tx: Transaction,
  queue: Queue,
  data: Prisma.RunUncheckedCreateInput,
): Promise<Run> {
  const run = await tx.run.create({ data });
  await audit(tx, run, 'run.create', run.id, { kind: run.kind, target: run.target });
  await queue.enqueue(tx, run.id);
  return run;
}
