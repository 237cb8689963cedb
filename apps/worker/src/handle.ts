import { CredenceError, DISK_FULL, isDiskFull, messageOf } from '@credence/contracts';
import { Attempt, AttemptSuperseded, outlastOutage, type Registry } from '@credence/registry';

import { execute, type Workplace } from './execute.ts';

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
    if (error instanceof CredenceError) return attempt.fail(error);
    if (await outlastOutage(registry, stopping)) return attempt.requeue();
    if (isDiskFull(error)) cache.clear();
    const cause = isDiskFull(error)
      ? DISK_FULL
      : `The run failed on every try. ${messageOf(error)}`;
    if (attempt.isLastTry) return attempt.fail(new CredenceError('INTERNAL', cause));
    await attempt.release();
    throw error;
  }
}
