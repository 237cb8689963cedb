import { readFile, writeFile } from 'node:fs/promises';

import { describeEnvironment, traced } from '@credence/compute';
import {
  OUTPUT_FILES,
  type Fitting,
  type Job,
  type JobResult,
  type Progress,
} from '@credence/contracts';
import { openDatabase } from '@credence/data';
import {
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

const load = async (path: string): Promise<Bundle> => unpackBundle(await readFile(path));

/** The jobs that fit or measure a version. */
export async function perform(
  job: Extract<Job, { kind: 'trial' | 'train' | 'import' | 'evaluate' }>,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  report({
    stage: job.kind === 'import' ? 'importing' : 'preparing',
    environment: describeEnvironment(),
  });
  using db = await openDatabase();
  const workbench = { db, executor: traced };
  const requestOf = async ({ base, ...request }: Fitting): Promise<FitRequest> => ({
    ...request,
    base: base && { ...base, bundle: await load(base.bundle) },
    onEpoch: (epoch, epochs) =>
      report({ stage: 'training', fraction: epoch.epoch / epochs, epoch }),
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
