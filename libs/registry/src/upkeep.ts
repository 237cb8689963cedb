import { prepareComparisons } from './analysis/prepare.ts';
import { sweepUploads } from './datasets/uploads.ts';
import { decideSearches } from './groups/decide.ts';
import type { Registry } from './registry.ts';
import { reclaim } from './retention/reclaim.ts';
import { WAITING } from './runs/attempt.ts';
import { sweepCheckpoints } from './runs/checkpoints.ts';
import { silentSince } from './runs/queue.ts';
import { deliver } from './webhooks/deliver.ts';

const INTERVAL_MS = 3000;
/** For what asks the object store, which may charge for each request. */
const LONG_INTERVAL_MS = 60_000;

/** Clears up after workers that died and what is spent or deleted, moves searches on, prepares comparisons, and sends webhooks. Any number of processes may run it. */
export async function startUpkeep(registry: Registry): Promise<Disposable> {
  await registry.queue.onDelivery((id) => deliver(registry, id));
  await registry.queue.onEvaluation((id) => prepareComparisons(registry, id));
  const timers = new DisposableStack();
  const every = (ms: number, chore: (registry: Registry) => Promise<unknown>): void => {
    // While the database is away, rounds must not pile up.
    let round: Promise<unknown> | undefined;
    const begin = (): Promise<unknown> =>
      (round ??= chore(registry)
        .catch(registry.report)
        .finally(() => (round = undefined)));
    timers.use(setInterval(() => void begin(), ms));
  };
  for (const chore of [releaseSilentRuns, sweepUploads, decideSearches, reclaim])
    every(INTERVAL_MS, chore);
  every(LONG_INTERVAL_MS, sweepCheckpoints);
  return timers;
}

/** The queue offers such a run again. This keeps it from showing as running until a worker takes it. */
async function releaseSilentRuns({ db }: Registry): Promise<void> {
  const heartbeatAt = { lt: silentSince() };
  await db.run.updateMany({ where: { status: 'RUNNING', heartbeatAt }, data: WAITING });
}
