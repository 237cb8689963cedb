import { formatReference, type EvaluationSummary } from '@credence/contracts';

import { audit } from '../audit/events.ts';
import type { Evaluation, ModelVersion, Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';

/** The hashes of an evaluation's stored objects. */
export type EvaluationFiles = Pick<Evaluation, 'sha256' | 'mapsSha256'>;

export async function registerEvaluation(
  tx: Transaction,
  run: Run,
  version: ModelVersion,
  files: EvaluationFiles,
  { metrics, examples, thresholds, ...summary }: EvaluationSummary,
): Promise<void> {
  await tx.evaluation.create({
    data: {
      ...summary,
      ...(thresholds && { thresholds }),
      ...files,
      runId: run.id,
      modelVersionId: version.id,
      datasetVersionId: run.datasetVersionId!,
      split: run.split!,
      examples: {
        createMany: { data: examples.map((content, position) => ({ content, position })) },
      },
      metrics: {
        createMany: { data: metrics.map((metric, position) => ({ ...metric, position })) },
      },
    },
  });
  await audit(tx, run, 'evaluation.create', formatReference(run.target, version.number), {
    sha256: files.sha256,
    run: run.id,
  });
}
