import { addAbortListener } from 'node:events';

import {
  RunCancelDocument,
  type Client,
  type QueuedFragment,
  type SubmittedFragment,
} from '@credence/client';
import { stopSignal } from '@credence/contracts';

import type { RunOptions } from './options.ts';
import { print } from './terminal/output.ts';
import { progressLine } from './terminal/progress.ts';

/** Shows a run's progress until it succeeds. If `stopping` aborts first, the run is cancelled. */
export async function follow(
  client: Client,
  id: string,
  title: string,
  stopping: AbortSignal,
): Promise<void> {
  using progress = progressLine(title);
  // A run that has just ended cannot be cancelled, and its own ending is then what to report.
  using _cancel = addAbortListener(
    stopping,
    () => void client.request(RunCancelDocument, { id }).catch(() => {}),
  );
  await client.waitForRun(id, progress.show);
}

/** Waits for runs that others may be waiting for too, so Ctrl-C leaves them going. */
export async function followAll(client: Client, { runs }: QueuedFragment): Promise<void> {
  for (const { id, target, modelVersion } of runs!) {
    using progress = progressLine(modelVersion?.reference ?? target);
    await client.waitForRun(id, progress.show);
  }
}

/** Ends a command that has submitted a run: at once if detached, or else by showing its result. */
export async function finishRun(
  client: Client,
  { run }: SubmittedFragment,
  title: string,
  options: RunOptions,
  showResult: (client: Client, id: string, options: RunOptions) => Promise<void>,
): Promise<void> {
  const { id } = run!;
  if (options.detach) return print(options, { run: id }, () => id);
  await follow(client, id, title, stopSignal());
  await showResult(client, id, options);
}
