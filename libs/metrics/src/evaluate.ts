import type { Operation } from './calibration.ts';
import { predictionMeasures } from './classification.ts';
import { conformalColumns, conformalMeasures } from './conformal.ts';
import { errorMeasures } from './errors.ts';
import type { Measure } from './measures.ts';
import {
  inCanonicalOrder,
  mistakes,
  type LabelledPredictions,
  type Scores,
} from './predictions.ts';
import { report, type Report } from './report.ts';

export const classMeasures = (predictions: LabelledPredictions, wrong: Uint8Array): Measure[] => [
  ...predictionMeasures(predictions, wrong),
  ...errorMeasures(predictions, wrong),
];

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
  const errors = mistakes(predictions);
  const measures = [
    ...classMeasures(predictions, errors),
    ...conformalMeasures(conformalColumns(predictions, operation), operation),
  ];
  const work = predictions.probabilities.length;
  return report(measures, { ...predictions, errors, work }, oodSets, operation);
}
