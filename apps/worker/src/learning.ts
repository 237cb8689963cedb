import { readFile, writeFile } from 'node:fs/promises';

import {
  OUTPUT_FILES,
  type Fitting,
  type Job,
  type JobResult,
  type Progress,
} from '@credence/contracts';
import { openDatabase } from '@credence/data';
import {
  checkpointsIn,
  evaluateBundle,
  fitAndSweep,
  fitBundle,
  importBundle,
  packBundle,
  unpackBundle,
  validateBundle,
  type Bundle,
  type FitRequest,
} from '@credence/methods';

import { openDevice } from './device.ts';

const load = async (path: string): Promise<Bundle> => unpackBundle(await readFile(path));

/** The jobs that fit or measure a version. */
export async function perform(
  job: Extract<Job, { kind: 'trial' | 'train' | 'import' | 'evaluate' }>,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  const { executor, environment } = await openDevice();
  report({ stage: job.kind === 'import' ? 'importing' : 'preparing', environment });
  using db = await openDatabase();
  const workbench = { db, executor };
  let fraction = 0;
  const requestOf = async ({ base, ...request }: Fitting): Promise<FitRequest> => ({
    ...request,
    base: base && { ...base, bundle: await load(base.bundle) },
    onEpoch: (epoch, epochs) =>
      report({ stage: 'training', fraction: (fraction = epoch.epoch / epochs), epoch }),
    checkpoints: checkpointsIn(OUTPUT_FILES.checkpoint, () =>
      report({ stage: 'training', fraction, checkpoint: true }),
    ),
  });

  if (job.kind === 'trial') {
    const bundle = await fitBundle(workbench, await requestOf(job));
    return { kind: 'trial', value: await validateBundle(workbench, bundle, job) };
  }
  if (job.kind === 'evaluate') {
    report({ stage: 'evaluating' });
    const evaluation = await evaluateBundle(
      workbench,
      await load(job.bundle),
      job,
      OUTPUT_FILES.predictions,
    );
    return { kind: 'evaluate', evaluation };
  }

  const made =
    job.kind === 'train'
      ? await fitAndSweep(workbench, await requestOf(job))
      : { bundle: await importBundle(workbench, job), depths: [] };
  await writeFile(OUTPUT_FILES.bundle, packBundle(made.bundle));
  report({ stage: 'evaluating' });
  // A new version is measured from its file, so the figures are those of the stored bytes.
  const bundle = await load(OUTPUT_FILES.bundle);
  const test = { ...job, trainedOn: job.dataset, split: 'test' as const };
  const evaluation = await evaluateBundle(workbench, bundle, test, OUTPUT_FILES.predictions);
  return {
    kind: job.kind,
    manifest: bundle.manifest,
    evaluation: { ...evaluation, depths: made.depths },
  };
}
