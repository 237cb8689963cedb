import { availableParallelism } from 'node:os';

import { OUTPUT_FILES, type JobResult, type Progress, type ScoreJob } from '@credence/contracts';
import { SMALL_WORK_ENV } from '@credence/contracts/tensorflow-env';
import { openDatabase } from '@credence/data';
import { checkBundle, openScorable } from '@credence/data/scoring';

export async function perform(
  job: ScoreJob,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  const preprocessing = await checkBundle(job.bundle, job.reference);
  // A table's results take a core to write. TensorFlow reads these as it loads.
  if (!preprocessing.image) {
    process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, availableParallelism() - 1));
    process.env.TF_ENABLE_ONEDNN_OPTS = SMALL_WORK_ENV.TF_ENABLE_ONEDNN_OPTS;
  }

  using db = await openDatabase();
  const underway = Promise.withResolvers<void>();
  const opening = openScorable(db, job.file, preprocessing, job.options, (progress) => {
    report(progress);
    if (progress.fraction !== undefined) underway.resolve();
  });
  // Loading TensorFlow blocks this thread, which costs nothing once others are reading the file.
  await Promise.race([opening, underway.promise]);
  const serving = import('@credence/methods/serving');
  const native = import('@credence/compute/native');
  const [scorable, { nativeDevice }, { createResponder, scoreFile }, bundle] = await Promise.all([
    opening,
    native,
    serving,
    native.then(async () => (await serving).readBundle(job.bundle, job.reference)),
  ]);

  const { executor, environment } = nativeDevice();
  report({ stage: 'scoring', environment });
  using responder = createResponder(executor, bundle);
  return {
    kind: 'score',
    summary: await scoreFile(responder, scorable, job, OUTPUT_FILES.results, report),
  };
}
