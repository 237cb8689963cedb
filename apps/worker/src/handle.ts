import { CredenceError, messageOf } from '@credence/contracts';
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
    if (/ENOSPC|No space left/.test(messageOf(error))) cache.clear();
    if (attempt.isLastTry)
      return attempt.fail(
        new CredenceError('INTERNAL', `The run failed on every try. ${messageOf(error)}`),
      );
    await attempt.release();
    throw error;
  }
}
