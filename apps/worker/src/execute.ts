import { mkdtempDisposable } from 'node:fs/promises';
import { join } from 'node:path';

import { messageOf } from '@credence/contracts';
import { performInChild } from '@credence/contracts/children';
import { executeRun, type Attempt, type Logger, type ObjectCache } from '@credence/registry';

import type { Accelerator } from './accelerator.ts';
import { startHeartbeat } from './heartbeat.ts';
import { devicesFor } from './placement.ts';
import type { Spare } from './spare.ts';

/** In characters. */
const LOG_TAIL = 16_000;

export interface Workplace {
  scratch: string;
  cache: ObjectCache;
  spare: Spare;
  accelerator: Accelerator | undefined;
  stopping: AbortSignal;
  log: Logger;
}

/** Gives a run a folder, a heartbeat, and a process for each of its jobs. */
export async function execute(
  attempt: Attempt,
  { scratch, cache, spare, accelerator, stopping }: Workplace,
): Promise<void> {
  using _next = { [Symbol.dispose]: () => stopping.aborted || spare.prepare() };
  await using folder = await mkdtempDisposable(join(scratch, 'run-'));
  await using heartbeat = startHeartbeat(attempt);
  const signal = AbortSignal.any([stopping, heartbeat.superseded]);
  const onOutput = (text: string): string =>
    (attempt.log = (attempt.log + text.replaceAll('\0', '')).slice(-LOG_TAIL));
  await executeRun(attempt, {
    folder: folder.path,
    cache,
    async perform(job, onProgress) {
      // Flushes the last progress, while the attempt may still write.
      await using _flush = { [Symbol.asyncDispose]: () => heartbeat.flush() };
      const devices = devicesFor(job, attempt.run.needsGpu, accelerator);
      for (;;) {
        const device = devices.shift()!;
        try {
          return await performInChild(job, {
            folder: folder.path,
            device,
            spare: spare.take(job, device),
            signal,
            onProgress(progress) {
              heartbeat.report(progress);
              onProgress?.(progress);
            },
            onOutput,
          });
        } catch (error) {
          if (devices.length === 0 || signal.aborted) throw error;
          onOutput(`The job failed on ${device}, and goes on on the CPU. ${messageOf(error)}\n`);
        }
      }
    },
  });
}
