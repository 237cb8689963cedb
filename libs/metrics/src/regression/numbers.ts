import type { Scored } from '../predictions.ts';

/** In the label's unit. The error score is the predictive variance. */
export interface Numbers extends Scored {
  values: Float64Array;
}

export interface LabelledNumbers extends Numbers {
  targets: Float64Array;
}

export const absoluteErrors = ({ values, targets }: LabelledNumbers): Float64Array =>
  values.map((value, row) => Math.abs(value - targets[row]!));
