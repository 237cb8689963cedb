import { sweepUploads } from './datasets/uploads.ts';
import { decideSearches } from './groups/decide.ts';
import type { Registry } from './registry.ts';
import { reclaim } from './retention/reclaim.ts';
import { WAITING } from './runs/attempt.ts';
import { ATTEMPTS, silentSince } from './runs/queue.ts';
import { UNFINISHED } from './runs/runs.ts';
import { deliver } from './webhooks/deliver.ts';

const INTERVAL_MS = 3000;

/** Clears up after workers that died and what is spent or deleted, moves searches on, and sends webhooks. Any number of processes may run it. */
export async function startUpkeep(registry: Registry): Promise<Disposable> {
  await registry.queue.onAbandoned((id) => failAbandoned(registry, id));
  await registry.queue.onDelivery((id) => deliver(registry, id));
  return setInterval(() => {
    Promise.all([
      releaseSilentRuns(registry),
      sweepUploads(registry),
      decideSearches(registry),
      reclaim(registry),
    ]).catch(registry.report);
  }, INTERVAL_MS);
}

/** The queue offers such a run again. This keeps it from showing as running until a worker takes it. */
async function releaseSilentRuns({ db }: Registry): Promise<void> {
  const heartbeatAt = { lt: silentSince() };
  await db.run.updateMany({ where: { status: 'RUNNING', heartbeatAt }, data: WAITING });
}

async function failAbandoned({ db, queue }: Registry, id: string): Promise<void> {
  await db.$transaction(async (tx) => {
    await tx.run.updateMany({
      where: { id, status: UNFINISHED },
      data: {
        status: 'FAILED',
        errorCode: 'WORKER_LOST',
        errorMessage: `The run lost its worker ${ATTEMPTS} times. See the workers' logs.`,
        finishedAt: new Date(),
      },
    });
    await queue.announce(tx, id);
  });
}
