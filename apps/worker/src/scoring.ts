import { describeEnvironment, traced } from '@credence/compute';
import { OUTPUT_FILES, type JobResult, type Progress, type ScoreJob } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { createResponder, openBundle, scoreFile } from '@credence/methods/serving';

export async function perform(
  job: ScoreJob,
  report: (progress: Progress) => void,
): Promise<JobResult> {
  report({ stage: 'preparing', environment: describeEnvironment() });
  using db = await openDatabase();
  using responder = createResponder(traced, await openBundle(job.bundle, job.reference));
  return {
    kind: 'score',
    summary: await scoreFile(db, responder, job, OUTPUT_FILES.results, report),
  };
}
