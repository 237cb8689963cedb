import type { Curves, Metric } from '@credence/contracts';

import type { Operation } from './calibration.ts';
import { predictionMeasures } from './classification.ts';
import { conformalSets } from './conformal.ts';
import { histogram, riskCoverage } from './curves.ts';
import { METRICS } from './definitions.ts';
import { errorMeasures, sigmaRisks } from './errors.ts';
import { bootstrap, resamplesFor, wilson, type Result } from './intervals.ts';
import { oodResults } from './ood.ts';
import {
  inCanonicalOrder,
  mistakes,
  type LabelledPredictions,
  type Scores,
} from './predictions.ts';
import { sum } from './summaries.ts';
import { caughtResult, verdictResults } from './verdicts.ts';

/**
 * Every metric and curve of a classifier, from its predictions alone. Each set needs a row.
 * @param oodSets The scores on each OOD set, by the set's name.
 */
export function evaluate(
  unordered: LabelledPredictions,
  oodSets: Record<string, Scores>,
  operation: Operation,
): { metrics: Metric[]; curves: Curves } {
  const predictions = inCanonicalOrder(unordered);
  const wrong = mistakes(predictions);
  const scores = Object.entries(predictions.scores);
  const sets = Object.entries(oodSets);
  return {
    metrics: [
      ...inDisplayOrder(familiarResults(predictions, wrong, operation), null),
      ...sets.flatMap(([ood, set]) => oodMetrics(predictions.scores, ood, set, operation)),
    ],
    curves: {
      riskCoverage: scores.map(([score, values]) => ({ score, ...riskCoverage(values, wrong) })),
      histograms: sets.flatMap(([ood, set]) =>
        scores.map(([score, values]) => ({ score, ood, ...histogram(values, set[score]!) })),
      ),
    },
  };
}

export const oodMetrics = (
  familiar: Scores,
  name: string,
  ood: Scores,
  operation: Operation,
): Metric[] => inDisplayOrder([...oodResults(familiar, ood), caughtResult(ood, operation)], name);

function familiarResults(
  predictions: LabelledPredictions,
  wrong: Uint8Array,
  operation: Operation,
): Result[] {
  const rows = wrong.length;
  const conformal = conformalSets(predictions, operation);
  const measures = [
    ...predictionMeasures(predictions, wrong),
    ...errorMeasures(predictions, wrong),
    ...conformal.flatMap((each) => each.measures),
  ];
  return [
    { name: 'accuracy', score: null, ...wilson(rows - sum(wrong), rows) },
    ...bootstrap(measures, [rows], resamplesFor(rows * predictions.classes)),
    ...sigmaRisks(predictions, wrong),
    ...conformal.flatMap((each) => each.results),
    ...verdictResults(predictions.scores, wrong, operation),
  ];
}

const inDisplayOrder = (results: Result[], ood: string | null): Metric[] =>
  Object.keys(METRICS).flatMap((metric) =>
    results
      .filter(({ name }) => name === metric)
      .map(({ name, score, ...estimate }) => ({ name, score, ood, ...estimate })),
  );
