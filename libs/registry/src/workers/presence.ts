import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';

import { authorizeMember, type Caller } from '../access/caller.ts';
import type { Run, Worker } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import { silentSince } from '../runs/queue.ts';

const INTERVAL_MS = 2000;

/** Lists this process as a worker until disposed of. */
export async function announceWorker(
  { db, report }: Registry,
  { device, hasGpu }: Pick<Worker, 'device' | 'hasGpu'>,
): Promise<AsyncDisposable> {
  const id = randomUUID();
  const touch = async (): Promise<void> => {
    const seenAt = new Date();
    await db.worker.upsert({
      where: { id },
      create: { id, host: hostname(), device, hasGpu, seenAt },
      update: { seenAt },
    });
  };
  await db.worker.deleteMany({ where: { seenAt: { lt: silentSince() } } });
  await touch();
  const timer = setInterval(() => void touch().catch(report), INTERVAL_MS);
  return {
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await db.worker.deleteMany({ where: { id } });
    },
  };
}

export const liveWorkers = ({ db }: Registry): Promise<Worker[]> =>
  db.worker.findMany({ where: { seenAt: { gte: silentSince() } }, orderBy: { id: 'asc' } });

export function listWorkers(caller: Caller): Promise<Worker[]> {
  authorizeMember(caller);
  return liveWorkers(caller.registry);
}

/** What a run waits for, to follow "waiting for". Null unless it is queued. */
export function waitingFor({ status, needsGpu }: Run, workers: Worker[]): string | null {
  if (status !== 'QUEUED') return null;
  const wanted = needsGpu ? 'a worker with a GPU' : 'a worker';
  return workers.some(({ hasGpu }) => hasGpu || !needsGpu)
    ? `${wanted} to be free`
    : `${wanted}, and none is running`;
}
