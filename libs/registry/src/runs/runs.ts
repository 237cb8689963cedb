import { CredenceError, notFound, quote } from '@credence/contracts';

import { authorize, type Caller, type Right } from '../access/caller.ts';
import { audit } from '../audit/events.ts';
import type { Run, RunKind, RunStatus } from '../generated/client.ts';
import { pageOf, type Filter, type Page, type PageRequest } from '../paging.ts';

/** In case a notification is lost while the database reconnects. */
const WATCH_POLL_MS = 3000;

export const UNFINISHED = { in: ['QUEUED', 'RUNNING'] satisfies RunStatus[] };

export async function getRun(caller: Caller, id: string, right: Right = 'read'): Promise<Run> {
  const run = await caller.registry.db.run.findUnique({ where: { id } });
  const membership = caller.memberships.find(({ project }) => project.id === run?.projectId);
  if (!run || !membership) throw notFound(`There is no run ${quote(id)} in your projects.`);
  authorize(caller, membership.project.name, right);
  return run;
}

export function listRuns(
  caller: Caller,
  project: string,
  filter: Filter<{ kind: RunKind; status: RunStatus; target: string; method: string }>,
  page: PageRequest<'createdAt' | 'target'>,
): Promise<Page<Run>> {
  const where = {
    projectId: authorize(caller, project, 'read'),
    kind: filter?.kind ?? undefined,
    status: filter?.status ?? undefined,
    target: filter?.target ?? undefined,
    method: filter?.method ?? undefined,
  };
  return pageOf(caller.registry.db.run, where, page);
}

/** The run's worker finds out at its next heartbeat, and from this moment can write nothing. */
export async function cancelRun(caller: Caller, id: string): Promise<Run> {
  const { projectId } = await getRun(caller, id, 'write');
  const { db, queue } = caller.registry;
  return db.$transaction(async (tx) => {
    const [run] = await tx.run.updateManyAndReturn({
      where: { id, status: UNFINISHED },
      data: { status: 'CANCELLED', finishedAt: new Date() },
    });
    if (!run) throw new CredenceError('CONFLICT', 'The run has already ended.');
    await audit(tx, { projectId, createdById: caller.user.id }, 'run.cancel', id);
    await queue.announce(tx, id);
    return run;
  });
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
      yield run;
      if (run.finishedAt) return;
      await changed;
    } finally {
      clearTimeout(timer);
      changes.off(id, resolve);
    }
  }
}
