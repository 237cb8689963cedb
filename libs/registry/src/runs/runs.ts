import { conflict, quote } from '@credence/contracts';

import { authorizeFound, type Caller, type Right } from '../access/caller.ts';
import { mayStillRead } from '../access/keys.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { Run, RunStatus } from '../generated/client.ts';

/** In case a notification is lost while the database reconnects. */
const WATCH_POLL_MS = 3000;

export const UNFINISHED = { in: ['QUEUED', 'RUNNING'] satisfies RunStatus[] };

export async function getRun(caller: Caller, id: string, right: Right = 'read'): Promise<Run> {
  return authorizeFound(
    caller,
    await caller.registry.db.run.findUnique({ where: { id } }),
    `run ${quote(id)}`,
    right,
  );
}

/** The run's worker finds out at its next heartbeat, and from this moment can write nothing. */
export async function cancelRun(caller: Caller, id: string): Promise<Run> {
  const { projectId } = await getRun(caller, id, 'write');
  const [run] = await changeAs(caller, projectId, (it) => cancelUnfinished(it, { id }));
  if (!run) throw conflict('The run has already ended.');
  return run;
}

export async function cancelUnfinished(
  { tx, registry, record }: Change,
  where: { id: string } | { groupId: string },
): Promise<Run[]> {
  const runs = await tx.run.updateManyAndReturn({
    where: { ...where, status: UNFINISHED },
    data: { status: 'CANCELLED', finishedAt: new Date() },
  });
  for (const { id } of runs) {
    await record('run.cancel', id);
    await registry.queue.announce(tx, id);
  }
  return runs;
}

/** Yields the run now and after each change, until it ends. A slow reader skips to the newest state. */
export async function* watchRun(caller: Caller, id: string): AsyncGenerator<Run> {
  const { changes } = caller.registry.queue;
  for (;;) {
    // Listening starts before the read, so that no change falls between the two.
    const { promise: changed, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, WATCH_POLL_MS).unref();
    changes.once(id, resolve);
    try {
      const run = await getRun(caller, id);
      if (!(await mayStillRead(caller, run.projectId))) return;
      yield run;
      if (run.finishedAt) return;
      await changed;
    } finally {
      clearTimeout(timer);
      changes.off(id, resolve);
    }
  }
}
