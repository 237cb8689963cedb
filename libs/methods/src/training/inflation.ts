import { tf, type Model, type Output, type Tensor } from '@credence/compute';
import type { FloatArray } from '@credence/contracts';

import { withWeights, type Course } from '../method.ts';

// A network errs less on its training rows than on new ones, so the variances learned there are too
// small. One factor makes their mean right on the validation rows.

const withFactor = (model: Model, factor: number): Model =>
  withWeights(model, { inflation: { shape: [1], values: Float32Array.of(factor) } });

const total = ({ values }: FloatArray): number => values.reduce((sum, value) => sum + value, 0);

/** @param measure Each row's squared error and predicted variance. */
export function fitInflation(
  { observe }: Course,
  model: Model,
  measure: (output: Output, x: Tensor, y: Tensor) => Record<'errors' | 'variances', Tensor>,
): Model {
  const { errors, variances } = observe(withFactor(model, 1), 'validation', measure);
  // With no error at all there is nothing to go by, and a factor of 0 would tie every row.
  return withFactor(model, total(errors!) / total(variances!) || 1);
}

/** A learned variance, corrected, and in the label's unit. */
export const inflate = (output: Output, variance: Tensor, unit: number): Tensor =>
  tf.mul(variance, tf.mul(output('inflation'), unit ** 2));
