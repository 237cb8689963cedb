import { stackRows, type FloatArray } from '@credence/contracts';

import { byClass } from './gaussians.ts';

/** A share of the mean error that every part is allowed, because an image's border has none of its own. */
const FLOOR = 0.03;

/** For each class and input, the mean error of the whole part that the input belongs to: [classes, inputs]. */
export function usualErrors(
  errors: FloatArray,
  predicted: FloatArray,
  parts: Int32Array,
): FloatArray {
  const totalsOf = ({ values }: FloatArray): Float64Array => {
    const totals = new Float64Array(parts.at(-1)! + 1);
    for (let i = 0; i < values.length; i++) totals[parts[i % parts.length]!]! += values[i]!;
    return totals;
  };
  const overall = totalsOf(errors).map((total) => total / errors.shape[0]!);
  const usual = byClass(errors, predicted).map((own) => {
    // The overall mean counts as one more row, which is all that a rare class may have.
    const means = totalsOf(own).map(
      (total, part) => (total + overall[part]!) / (own.shape[0]! + 1),
    );
    const floor = (FLOOR * means.reduce((sum, mean) => sum + mean)) / means.length || 1;
    return Float32Array.from(parts, (part) => means[part]! + floor);
  });
  return stackRows(usual, [parts.length]);
}
