import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { CredenceError, messageOf } from '@credence/contracts';
import { performInChild } from '@credence/contracts/children';
import { Attempt, AttemptSuperseded, executeRun, type Registry } from '@credence/registry';
import type { Logger } from 'pino';

import { startHeartbeat } from './heartbeat.ts';

/** In characters. */
const LOG_TAIL = 16_000;

interface Circumstances {
  isLastTry: boolean;
  stopping: AbortSignal;
  log: Logger;
}

/** Does a run and records how it ended. Throws if the queue should offer it again. */
export async function handleRun(
  registry: Registry,
  runId: string,
  circumstances: Circumstances,
): Promise<void> {
  const { isLastTry, stopping, log } = circumstances;
  const attempt = await Attempt.claim(registry, runId);
  if (!attempt) return;
  log.info({ kind: attempt.run.kind, attempt: attempt.run.attempt }, 'started');
  try {
    await execute(attempt, stopping);
    log.info('succeeded');
  } catch (error) {
    // If the run was cancelled, the next claim finds that out.
    if (error instanceof AttemptSuperseded) throw error;
    if (stopping.aborted) return attempt.requeue();
    log.warn(error);
    if (error instanceof CredenceError) return attempt.fail(error);
    if (isLastTry) {
      return attempt.fail(
        new CredenceError('INTERNAL', `The run failed on every try. ${messageOf(error)}`),
      );
    }
    await attempt.release();
    throw error;
  }
}

async function execute(attempt: Attempt, stopping: AbortSignal): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-run-'));
  await using heartbeat = startHeartbeat(attempt);
  await executeRun(attempt, {
    folder: folder.path,
    async perform(job, onProgress) {
      // Flushes the last progress, while the attempt may still write.
      await using _flush = { [Symbol.asyncDispose]: () => heartbeat.flush() };
      return await performInChild(job, {
        folder: folder.path,
        signal: AbortSignal.any([stopping, heartbeat.superseded]),
        onProgress(progress) {
          heartbeat.report(progress);
          onProgress?.(progress);
        },
        onOutput: (text) =>
          (attempt.log = (attempt.log + text.replaceAll('\0', '')).slice(-LOG_TAIL)),
      });
    },
  });
}
