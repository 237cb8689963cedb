import { manifest, type Metric } from '@credence/contracts';

import { ownScore } from '../evaluations/definitions.ts';
import type { Evaluation, ModelVersion } from '../generated/client.ts';
import type { MetricChoice } from './criteria.ts';

// The values by which a list was filtered or ranked, to show beside its rows.

export const isOnOwnRows = (
  version: ModelVersion,
  { datasetVersionId, split }: Pick<Evaluation, 'datasetVersionId' | 'split'>,
): boolean =>
  datasetVersionId === version.datasetVersionId && (split === 'test' || version.selfReported);

/** @param metrics Oldest first. */
export const chosenMetrics = (
  version: ModelVersion,
  metrics: Metric[],
  choices: MetricChoice[],
): Metric[] =>
  choices.flatMap(({ name, score, ood }) => {
    const wanted = score ?? ownScore(name, manifest.parse(version.manifest));
    return (
      metrics.findLast(
        (each) =>
          each.name === name &&
          [null, wanted].includes(each.score) &&
          [each.ood, each.ood?.split('@')[0]].includes(ood ?? null),
      ) ?? []
    );
  });
