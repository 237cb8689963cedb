import type { Scores } from '../predictions.ts';
import { eachOnce, mean } from '../summaries.ts';

/** In the label's unit. The error score is the predictive variance. */
export interface Numbers {
  values: Float64Array;
  scores: Scores;
}

export interface LabelledNumbers extends Numbers {
  targets: Float64Array;
}

export const absoluteErrors = ({ values, targets }: LabelledNumbers): Float64Array =>
  values.map((value, row) => Math.abs(value - targets[row]!));

export function varianceOf(values: Float64Array): number {
  // Tested exactly: rounding would give a constant a tiny variance.
  if (values.every((value) => value === values[0])) return 0;
  const once = eachOnce(values.length);
  const centre = mean(values, once);
  return mean(
    values.map((value) => (value - centre) ** 2),
    once,
  );
}
