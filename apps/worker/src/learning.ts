import { readFile, writeFile } from 'node:fs/promises';

import { describeEnvironment, traced } from '@credence/compute';
import {
  OUTPUT_FILES,
  type Fitting,
  type IngestJob,
  type Job,
  type JobResult,
  type Progress,
} from '@credence/contracts';
import { openDatabase } from '@credence/data';
import {
  evaluateBundle,
  fitBundle,
  packBundle,
  unpackBundle,
  validateBundle,
  type Bundle,
} from '@credence/methods';

const load = async (path: string): Promise<Bundle> => unpackBundle(await readFile(path));

/** The jobs that need TensorFlow. */
export async function perform(
  job: Exclude<Job, IngestJob>,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  report({ stage: 'preparing', environment: describeEnvironment() });
  using db = await openDatabase();
  const workbench = { db, executor: traced };
  const fit = async ({ base, ...request }: Fitting): Promise<Bundle> =>
    fitBundle(workbench, {
      ...request,
      base: base && { ...base, bundle: await load(base.bundle) },
      onEpoch: (epoch, epochs) =>
        report({ stage: 'training', fraction: epoch.epoch / epochs, epoch }),
    });

  if (job.kind === 'trial')
    return { kind: 'trial', value: await validateBundle(workbench, await fit(job), job) };
  if (job.kind === 'train') await writeFile(OUTPUT_FILES.bundle, packBundle(await fit(job)));

  report({ stage: 'evaluating' });
  // A new version is measured from its file too, so the figures are those of the stored bytes.
  const bundle = await load(job.kind === 'train' ? OUTPUT_FILES.bundle : job.bundle);
  const test =
    job.kind === 'train' ? { ...job, trainedOn: job.dataset, split: 'test' as const } : job;
  const evaluation = await evaluateBundle(workbench, bundle, test, OUTPUT_FILES.predictions);
  return job.kind === 'train'
    ? { kind: 'train', manifest: bundle.manifest, evaluation }
    : { kind: 'evaluate', evaluation };
}
