import { formatReference, type EvaluationSummary } from '@credence/contracts';

import { audit } from '../audit/events.ts';
import type { ModelVersion, Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import type { StoredObject } from '../storage/objects.ts';

export async function registerEvaluation(
  tx: Transaction,
  run: Run,
  version: ModelVersion,
  { sha256 }: StoredObject,
  { metrics, examples, thresholds, ...summary }: EvaluationSummary,
): Promise<void> {
  await tx.evaluation.create({
    data: {
      ...summary,
      ...(thresholds && { thresholds }),
      sha256,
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
    sha256,
    run: run.id,
  });
}
