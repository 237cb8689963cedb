import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';

import { CredenceError, OUTPUT_FILES, type Job, type JobResult } from '@credence/contracts';

import type { Registry } from '../registry.ts';
import { chunksOf, hashOf } from '../storage/files.ts';
import type { Attempt } from './attempt.ts';
import { UNFINISHED } from './runs.ts';
import type { Workshop } from './workshop.ts';

// A key is checkpoints/RUN/ORDER/SHA256. A later attempt's come after all of an earlier one's.
const FOLDER = 'checkpoints/';

/** Does a job from its run's latest checkpoint, and stores those that it writes. */
export async function performResumably<J extends Job>(
  attempt: Attempt,
  workshop: Workshop,
  job: J,
): Promise<Extract<JobResult, Pick<J, 'kind'>>> {
  const { registry, run } = attempt;
  const { objects } = registry;
  const path = join(workshop.folder, OUTPUT_FILES.checkpoint);
  const keys = run.attempt > 1 ? await objects.list(`${FOLDER}${run.id}/`) : [];
  const latest = keys.at(-1);
  if (latest)
    await objects.fetchFile(latest.split('/').at(-1)!, path, latest).catch((error: unknown) => {
      if (!(error instanceof CredenceError)) throw error;
      // Beginning again gives the same version.
      return rm(path, { force: true });
    });

  let saved = 0;
  async function save(): Promise<void> {
    // The job replaces the file whole, which leaves this one as it was opened.
    await using file = await open(path);
    const order = [run.attempt, ++saved].map((number) => String(number).padStart(9, '0')).join('-');
    const key = `${FOLDER}${run.id}/${order}/${await hashOf(file)}`;
    // This throws if the run is another worker's by now.
    await attempt.beat([]);
    await objects.put(key, chunksOf(file), (await file.stat()).size);
    await attempt.advance();
    for (const old of keys.splice(0, Infinity, key)) await objects.remove(old);
  }

  let saving: Promise<void> | undefined;
  await using _saved = { [Symbol.asyncDispose]: () => Promise.resolve(saving) };
  return await workshop.perform(job, ({ checkpoint }) => {
    if (checkpoint)
      saving ??= save()
        .catch(registry.report)
        .finally(() => (saving = undefined));
  });
}

/** Removes the checkpoints of runs that have ended. */
export async function sweepCheckpoints({ db, objects }: Registry): Promise<void> {
  for (const key of await objects.list(FOLDER))
    if ((await db.run.count({ where: { id: key.split('/')[1], status: UNFINISHED } })) === 0)
      await objects.remove(key);
}
