import { setTimeout } from 'node:timers/promises';

import { CredenceError, DISK_FULL, isDiskFull, messageOf } from '@credence/contracts';
import { Attempt, AttemptSuperseded, outlastOutage, type Registry } from '@credence/registry';

import { execute, type Workplace } from './execute.ts';

/** Waits for a database that is full or away, or else the run would seem to have lost its worker. */
async function recordFailure(
  attempt: Attempt,
  cause: CredenceError,
  stopping: AbortSignal,
): Promise<void> {
  for (;;) {
    try {
      return await attempt.fail(cause);
    } catch (error) {
      if (!isDiskFull(error) && !(await outlastOutage(attempt.registry, stopping))) throw error;
      await setTimeout(500, undefined, { signal: stopping });
    }
  }
}

/** Does a run and records how it ended. Throws if the queue should offer it again. */
export async function handleRun(
  registry: Registry,
  runId: string,
  ticket: number,
  place: Workplace,
): Promise<void> {
  const { stopping, log, cache } = place;
  const attempt = await Attempt.claim(registry, runId, ticket);
  if (!attempt) return;
  log.info({ kind: attempt.run.kind, attempt: attempt.run.attempt }, 'started');
  try {
    await execute(attempt, place);
    log.info('succeeded');
  } catch (error) {
    // If the run was cancelled, the next claim finds that out.
    if (error instanceof AttemptSuperseded) throw error;
    if (stopping.aborted) return attempt.requeue();
    log.warn(error);
    if (error instanceof CredenceError) return recordFailure(attempt, error, stopping);
    if (await outlastOutage(registry, stopping)) return attempt.requeue();
    if (isDiskFull(error)) cache.clear();
    const cause = isDiskFull(error)
      ? DISK_FULL
      : `The run failed on every try. ${messageOf(error)}`;
    if (attempt.isLastTry)
      return recordFailure(attempt, new CredenceError('INTERNAL', cause), stopping);
    await attempt.release();
    throw error;
  }
}
