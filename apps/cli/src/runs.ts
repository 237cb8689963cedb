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

/** Shows a run's progress until it succeeds. Ctrl-C leaves it going. */
export async function watch(client: Client, id: string, title: string): Promise<void> {
  using progress = progressLine(title);
  await client.waitForRun(id, progress.show);
}

/** The same, but if `stopping` aborts first, the run is cancelled. */
export async function follow(
  client: Client,
  id: string,
  title: string,
  stopping: AbortSignal,
): Promise<void> {
  // A run that has just ended cannot be cancelled, and its own ending is then what to report.
  using _cancel = addAbortListener(
    stopping,
    () => void client.request(RunCancelDocument, { id }).catch(() => {}),
  );
  await watch(client, id, title);
}

/** Waits for runs that others may be waiting for too, so Ctrl-C leaves them going. */
export async function watchAll(client: Client, { runs }: QueuedFragment): Promise<void> {
  for (const { id, target, modelVersion } of runs!)
    await watch(client, id, modelVersion?.reference ?? target);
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
