import { makerOf, type Caller } from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { Prisma, Run } from '../generated/client.ts';

export type RunData = Omit<Prisma.RunUncheckedCreateInput, 'createdById'>;

/** Creates a run, its audit event and its job in one transaction. The caller has checked the request. */
export const submitRun = (caller: Caller, data: RunData): Promise<Run> =>
  changeAs(caller, data.projectId, (it) => createRun(it, { ...data, ...makerOf(caller) }));

export async function createRun(
  { tx, record, registry }: Change,
  data: Prisma.RunUncheckedCreateInput,
): Promise<Run> {
  const run = await tx.run.create({ data });
  await record('run.create', run.id, { kind: run.kind, target: run.target });
  await registry.queue.enqueue(tx, run);
  return run;
}
