import type { Operation } from './calibration.ts';
import { predictionMeasures } from './classification.ts';
import { conformalSets } from './conformal.ts';
import { errorMeasures, sigmaRisks } from './errors.ts';
import { bootstrap, resamplesFor, wilson, type Result } from './intervals.ts';
import {
  inCanonicalOrder,
  mistakes,
  type LabelledPredictions,
  type Scores,
} from './predictions.ts';
import { report, type Report } from './report.ts';
import { sum } from './summaries.ts';

/**
 * Every metric and curve of a classifier, from its predictions alone. Each set needs a row.
 * @param oodSets The scores on each OOD set, by the set's name.
 */
export function evaluate(
  unordered: LabelledPredictions,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const predictions = inCanonicalOrder(unordered);
  const wrong = mistakes(predictions);
  const results = familiarResults(predictions, wrong, operation);
  return report(results, predictions.scores, wrong, oodSets, operation);
}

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
  ];
}
