import type { OperatingPoint } from '@credence/contracts';

import { noValue, wilson, type Measure, type Result } from './intervals.ts';
import {
  probabilitiesOf,
  trueClassProbabilities,
  type LabelledPredictions,
  type Scores,
} from './predictions.ts';
import { mean } from './summaries.ts';

/** What a model gave on its calibration rows, each sorted. Thresholds at any rate follow from it. */
export interface Calibration {
  /** 1 - p(true class): the score of least ambiguous set-valued classifiers (LAC). */
  nonconformity: Float64Array;
  scores: Scores;
}

const nonconformity = (predictions: LabelledPredictions): Float64Array =>
  trueClassProbabilities(predictions).map((p) => 1 - p);

export const calibrate = (predictions: LabelledPredictions): Calibration => ({
  nonconformity: nonconformity(predictions).toSorted(),
  scores: Object.fromEntries(
    Object.entries(predictions.scores).map(([name, values]) => [name, values.toSorted()]),
  ),
});

/**
 * The ⌈(n + 1)(1 - rate)⌉-th score, which a new row passes with probability at most `rate`.
 * Undefined when there are too few scores to promise that.
 */
export function threshold(sorted: Float64Array, rate: number): number | undefined {
  // The margin keeps a product such as 20 × 0.95 from being rounded up to 20.
  return sorted[Math.ceil((sorted.length + 1) * (1 - rate) - 1e-9) - 1];
}

function tooFewRows(sorted: Float64Array, rate: number): ReturnType<typeof noValue> {
  const needed = Math.ceil(1 / rate - 1 - 1e-9);
  return noValue(`A rate of ${rate} needs ${needed} calibration rows; this has ${sorted.length}.`);
}

export interface Operation {
  calibration: Calibration;
  operatingPoint: OperatingPoint;
  oodScore: string;
}

/** The share of these familiar rows that the OOD score flags. */
export function falseAlarmRate({ scores }: LabelledPredictions, operation: Operation): Result {
  const { calibration, operatingPoint, oodScore: score } = operation;
  const sorted = calibration.scores[score]!;
  const limit = threshold(sorted, operatingPoint.falseAlarmRate);
  const values = scores[score]!;
  const estimate =
    limit === undefined
      ? tooFewRows(sorted, operatingPoint.falseAlarmRate)
      : wilson(values.filter((value) => value > limit).length, values.length);
  return { name: 'false_alarm_rate', score, ...estimate };
}

/** A row's conformal set holds each class whose 1 - p is within the threshold. */
export function conformalSets(
  predictions: LabelledPredictions,
  { calibration, operatingPoint: { alpha } }: Operation,
): { results: Result[]; measures: Measure[] } {
  const limit = threshold(calibration.nonconformity, alpha);
  if (limit === undefined) {
    const estimate = tooFewRows(calibration.nonconformity, alpha);
    const names = ['coverage', 'set_size'] as const;
    return { results: names.map((name) => ({ name, score: null, ...estimate })), measures: [] };
  }
  const covered = nonconformity(predictions).filter((value) => value <= limit).length;
  const sizes = Float64Array.from(predictions.labels, (_, row) =>
    probabilitiesOf(predictions, row).reduce((size, p) => size + Number(1 - p <= limit), 0),
  );
  const usual = sizes.toSorted()[sizes.length >>> 1];
  const unusual = sizes.filter((size) => size !== usual).length;
  return {
    results: [{ name: 'coverage', score: null, ...wilson(covered, sizes.length) }],
    measures: [
      {
        names: ['set_size'],
        compute: (counts) => [mean(sizes, counts)],
        rarer: { rows: unusual, what: 'sets of other than the median size' },
      },
    ],
  };
}
