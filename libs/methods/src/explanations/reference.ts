import {
  badInput,
  LIMITS,
  pastLimit,
  rowSize,
  type FloatArray,
  type NamedArrays,
} from '@credence/contracts';
import type { Preprocessing } from '@credence/data';

import { meanOf } from '../mathematics/gaussians.ts';

/** The weight that holds the mean training row, which the baseline explanations compare a row with. */
export const REFERENCE_ROW = 'referenceRow';

/** What a bundle needs for these explanations. Refuses one that would take too long. */
export function referenceRow(
  explainers: string[],
  { features }: Preprocessing,
  training: FloatArray,
): NamedArrays {
  if (explainers.length === 0) return {};
  if (explainers.includes('kernel_shap') && features.length > LIMITS.shapColumns) {
    const { message } = pastLimit('This table', LIMITS.shapColumns, 'columns for kernel_shap');
    throw badInput(`${message} Leave it out with --set explainers=integrated_gradients.`);
  }
  return { [REFERENCE_ROW]: { shape: [rowSize(training)], values: meanOf(training) } };
}
