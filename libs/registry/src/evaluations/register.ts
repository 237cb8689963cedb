import { formatReference, type EvaluationSummary } from '@credence/contracts';

import type { Change } from '../audit/change.ts';
import type { Evaluation, ModelVersion, Run } from '../generated/client.ts';

/** The hashes of an evaluation's stored objects. */
export type EvaluationFiles = Pick<Evaluation, 'sha256' | 'mapsSha256'>;

export async function registerEvaluation(
  { tx, record, registry }: Change,
  run: Run,
  version: ModelVersion,
  files: EvaluationFiles,
  { metrics, examples, thresholds, ladder, ...summary }: EvaluationSummary,
): Promise<void> {
  const { id } = await tx.evaluation.create({
    select: { id: true },
    data: {
      ...summary,
      ...(thresholds && { thresholds }),
      ...(ladder && { ladder }),
      ...files,
      runId: run.id,
      modelVersionId: version.id,
      datasetVersionId: run.datasetVersionId,
      split: run.split!,
      examples: {
        createMany: { data: examples.map((content, position) => ({ content, position })) },
      },
      metrics: {
        createMany: { data: metrics.map((metric, position) => ({ ...metric, position })) },
      },
    },
  });
  await registry.queue.enqueueEvaluation(tx, id);
  await record('evaluation.create', formatReference(run.target, version.number), {
    ...files,
    run: run.id,
  });
}
