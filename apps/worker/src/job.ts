// The entry point of a job's process. Its working folder holds the inputs and takes the outputs.
import { on } from 'node:events';

import {
  job,
  refusalOf,
  type Job,
  type JobMessage,
  type JobResult,
  type Progress,
} from '@credence/contracts';
import type { Order } from '@credence/contracts/children';

const report = (progress: Progress): void =>
  void process.send!({ type: 'progress', progress } satisfies JobMessage);

/** Loads only what the job needs: TensorFlow takes half a second. */
async function perform(work: Job): Promise<JobResult> {
  if (work.kind === 'survey' || work.kind === 'report')
    return (await import('@credence/methods/reported')).perform(work, '.');
  if (work.kind === 'score') return (await import('./scoring.ts')).perform(work, report);
  if (work.kind === 'probe') return (await import('./probing.ts')).perform(work);
  if (work.kind === 'preview') {
    const { glance } = await import('@credence/data/glance');
    return { kind: 'preview', preview: await glance(work.file, work.sheet) };
  }
  if (work.kind !== 'ingest') return (await import('./learning.ts')).perform(work, report);
  const { ingest } = await import('@credence/data/ingest');
  return { kind: 'ingest', ...(await ingest(work, '.', report)) };
}

async function outcomeOf(work: unknown): Promise<JobMessage> {
  try {
    return { type: 'done', result: await perform(job.parse(work)) };
  } catch (error) {
    return { type: 'failed', ...refusalOf(error) };
  }
}

for await (const [order] of on(process, 'message') as AsyncIterable<[Order]>) {
  process.title = order === 'prepare' ? 'credence spare' : 'credence job';
  if (order === 'prepare') {
    await import('./prepare.ts');
    continue;
  }
  process.chdir((process.env.TMPDIR = order.folder));
  process.send!(await outcomeOf(order.job), () => process.exit());
}
