import { tf, type Tensor } from '@credence/compute';
import type { FloatArray } from '@credence/contracts';

const SEGMENTS = 32;

/**
 * -log p of a value, where p is the share of `reference` that is at least as large, as a line in
 * segments. Gives the start, the width and the slope of each: [3, segments].
 */
export function fitSurprise(reference: Float32Array): FloatArray {
  const sorted = reference.toSorted();
  const n = sorted.length;
  const knots = new Map<number, number>();
  for (let i = 0; i <= SEGMENTS; i++) {
    const atLeast = Math.round(n ** (1 - i / SEGMENTS));
    const value = sorted[n - atLeast]!;
    knots.set(value, Math.log(n / (n - sorted.indexOf(value))));
  }
  const [values, heights] = [[...knots.keys()], [...knots.values()]];
  const widths = values.slice(1).map((value, i) => value - values[i]!);
  const slopes = widths.map((width, i) => (heights[i + 1]! - heights[i]!) / width);
  // Past the largest value it keeps rising, at the mean slope of the upper half, which is steadier than the last.
  const middle = (values.length - 1) >> 1;
  const onward = (heights.at(-1)! - heights[middle]!) / (values.at(-1)! - values[middle]!) || 1;
  return {
    shape: [3, values.length],
    values: Float32Array.of(...values, ...widths, Infinity, ...slopes, onward),
  };
}

/** [batch] to [batch]. */
export function surprise(values: Tensor, fitted: Tensor): Tensor {
  // [segments, batch], as long rows are faster than short ones.
  const [starts, widths, slopes] = tf.unstack(tf.expandDims(fitted, 2)) as [Tensor, Tensor, Tensor];
  const along = tf.minimum(tf.relu(tf.sub(values, starts)), widths);
  return tf.reshape(tf.matMul(slopes, along, true), [-1]);
}
