import { readFile, writeFile } from 'node:fs/promises';

import { describeEnvironment, traced } from '@credence/compute';
import {
  OUTPUT_FILES,
  type EvaluateJob,
  type JobResult,
  type Progress,
  type TrainJob,
} from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { evaluateBundle, fitBundle, packBundle, unpackBundle } from '@credence/methods';

/** The jobs that need TensorFlow. */
export async function perform(
  job: TrainJob | EvaluateJob,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  report({ stage: 'preparing', environment: describeEnvironment() });
  using db = await openDatabase();
  const workbench = { db, executor: traced };

  if (job.kind === 'train') {
    const fitted = await fitBundle(workbench, job, (epoch, epochs) =>
      report({ stage: 'training', fraction: epoch.epoch / epochs, epoch }),
    );
    await writeFile(OUTPUT_FILES.bundle, packBundle(fitted));
  }

  report({ stage: 'evaluating' });
  // A new version is measured from its file too, so the figures are those of the stored bytes.
  const bundle = unpackBundle(
    await readFile(job.kind === 'train' ? OUTPUT_FILES.bundle : job.bundle),
  );
  const test =
    job.kind === 'train' ? { ...job, trainedOn: job.dataset, split: 'test' as const } : job;
  const evaluation = await evaluateBundle(workbench, bundle, test, OUTPUT_FILES.predictions);
  return job.kind === 'train'
    ? { kind: 'train', manifest: bundle.manifest, evaluation }
    : { kind: 'evaluate', evaluation };
}
