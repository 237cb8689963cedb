import { CredenceError, notFound, quote } from '@credence/contracts';

import { authorize, type Caller, type Right } from '../access/caller.ts';
import { audit } from '../audit/events.ts';
import type { Run, RunKind, RunStatus } from '../generated/client.ts';
import { pageOf, type Filter, type Page, type PageRequest } from '../paging.ts';
import type { Transaction } from '../storage/database.ts';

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

/** For a row that was found by its id. One in another project looks the same as none. */
export function authorizeFound<Row extends { projectId: string }>(
  caller: Caller,
  row: Row | null,
  what: string,
  right: Right,
): Row {
  const membership = caller.memberships.find(({ project }) => project.id === row?.projectId);
  if (!row || !membership) throw notFound(`There is no ${what} in your projects.`);
  authorize(caller, membership.project.name, right);
  return row;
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
  await getRun(caller, id, 'write');
  const [run] = await caller.registry.db.$transaction((tx) => cancelUnfinished(tx, caller, { id }));
  if (!run) throw new CredenceError('CONFLICT', 'The run has already ended.');
  return run;
}

export async function cancelUnfinished(
  tx: Transaction,
  { registry, user }: Caller,
  where: { id: string } | { groupId: string },
): Promise<Run[]> {
  const runs = await tx.run.updateManyAndReturn({
    where: { ...where, status: UNFINISHED },
    data: { status: 'CANCELLED', finishedAt: new Date() },
  });
  for (const { id, projectId } of runs) {
    await audit(tx, { projectId, createdById: user.id }, 'run.cancel', id);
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
      yield run;
      if (run.finishedAt) return;
      await changed;
    } finally {
      clearTimeout(timer);
      changes.off(id, resolve);
    }
  }
}
