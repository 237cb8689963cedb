import { availableParallelism } from 'node:os';

import type { Device } from '@credence/compute';
import { OUTPUT_FILES, type JobResult, type Progress, type ScoreJob } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { checkBundle, openScorable } from '@credence/data/scoring';
import type { Bundle } from '@credence/methods';
import type * as Serving from '@credence/methods/serving';

async function loadModel(
  job: ScoreJob,
): Promise<{ device: Device; bundle: Bundle; serving: typeof Serving }> {
  const { nativeDevice } = await import('@credence/compute/native');
  const serving = await import('@credence/methods/serving');
  const bundle = await serving.readBundle(job.bundle, job.reference);
  return { device: nativeDevice(), bundle, serving };
}

export async function perform(
  job: ScoreJob,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  const preprocessing = await checkBundle(job.bundle, job.reference);
  // A table's results take a core to write. TensorFlow reads this as it loads.
  if (!preprocessing.image)
    process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, availableParallelism() - 1));

  using db = await openDatabase();
  const underway = Promise.withResolvers<void>();
  const opening = openScorable(db, job.file, preprocessing, job.options, (progress) => {
    report(progress);
    if (progress.fraction !== undefined) underway.resolve();
  });
  // Loading TensorFlow blocks this thread, which costs nothing once others are reading the file.
  await Promise.race([opening, underway.promise]);
  const [scorable, { device, bundle, serving }] = await Promise.all([opening, loadModel(job)]);

  report({ stage: 'scoring', environment: device.environment });
  using responder = serving.createResponder(device.executor, bundle);
  return {
    kind: 'score',
    summary: await serving.scoreFile(responder, scorable, job, OUTPUT_FILES.results, report),
  };
}
