import type { OperatingPoint, ServedPoint } from '@credence/contracts';

import { adaptiveScores, leastAmbiguousScores } from './nonconformity.ts';
import { mapScores, ofTrueClass, type LabelledPredictions, type Scores } from './predictions.ts';

/** What a model gave on its calibration rows, each sorted. Thresholds at any rate follow from it. */
export interface Calibration {
  /** The true class's LAC score, or a number's error in predicted deviations. Empty for super-resolution. */
  nonconformity: Float64Array;
  /** The true class's APS score. Empty in other tasks, and in bundles of format 1. */
  adaptive: Float64Array;
  scores: Scores;
}

export interface Operation {
  calibration: Calibration;
  operatingPoint: OperatingPoint & Partial<ServedPoint>;
  errorScore: string;
  oodScore: string;
}

/** Enough for verdicts, but not for conformal sets or intervals. */
export const calibrateScores = (scores: Scores): Calibration => ({
  nonconformity: new Float64Array(),
  adaptive: new Float64Array(),
  scores: mapScores(scores, (values) => values.toSorted()),
});

export function calibrate(predictions: LabelledPredictions): Calibration {
  return {
    ...calibrateScores(predictions.scores),
    nonconformity: ofTrueClass(leastAmbiguousScores(predictions), predictions).toSorted(),
    adaptive: ofTrueClass(adaptiveScores(predictions, 1), predictions).toSorted(),
  };
}

/**
 * The ⌈(n + 1)(1 - rate)⌉-th score, which a new row passes with probability at most `rate`.
 * Undefined when there are too few scores to promise that.
 */
export function threshold(sorted: Float64Array, rate: number): number | undefined {
  // The margin keeps a product such as 20 × 0.95 from being rounded up to 20.
  return sorted[Math.ceil((sorted.length + 1) * (1 - rate) - 1e-9) - 1];
}

export function tooFewRows(sorted: Float64Array, rate: number): string {
  const needed = Math.ceil(1 / rate - 1 - 1e-9);
  return `A rate of ${rate} needs ${needed} calibration rows; this has ${sorted.length}.`;
}
