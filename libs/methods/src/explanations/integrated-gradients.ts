import type { FloatArray } from '@credence/contracts';

// Sundararajan, Taly and Yan, "Axiomatic Attribution for Deep Networks", 2017.

const STEPS = 32;

/**
 * (x - reference) times the mean gradient along the straight path between them: [rows, inputs].
 * @param gradient Of the explained function, at each row.
 */
export function integratedGradients(
  gradient: (points: FloatArray) => Float32Array,
  { shape, values }: FloatArray,
  reference: Float32Array,
): Float32Array {
  const offsets = values.map((value, i) => value - reference[i % reference.length]!);
  const sums = new Float32Array(values.length);
  for (let step = 0; step < STEPS; step++) {
    const remaining = 1 - (step + 0.5) / STEPS;
    const slopes = gradient({
      shape,
      values: values.map((value, i) => value - remaining * offsets[i]!),
    });
    for (let i = 0; i < sums.length; i++) sums[i]! += (slopes[i]! * offsets[i]!) / STEPS;
  }
  return sums;
}
