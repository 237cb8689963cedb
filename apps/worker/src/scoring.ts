import { availableParallelism } from 'node:os';

import { OUTPUT_FILES, type JobResult, type Progress, type ScoreJob } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { checkBundle } from '@credence/data/scoring';

export async function perform(
  job: ScoreJob,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  const { image } = await checkBundle(job.bundle, job.reference);
  // A table's results take a core to write. TensorFlow reads this as it loads.
  if (!image)
    process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, availableParallelism() - 1));
  const { describeEnvironment, traced } = await import('@credence/compute');
  const { createResponder, readBundle, scoreFile } = await import('@credence/methods/serving');

  report({ stage: 'preparing', environment: describeEnvironment() });
  using db = await openDatabase();
  using responder = createResponder(traced, await readBundle(job.bundle, job.reference));
  return {
    kind: 'score',
    summary: await scoreFile(db, responder, job, OUTPUT_FILES.results, report),
  };
}
