import type { Tensor } from '@tensorflow/tfjs';

import { OutOfMemory } from '../executor.ts';
import { tf } from '../tf.ts';

/** TensorFlow's addon passes on only the text of a failure. */
export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof OutOfMemory ||
  (error instanceof Error &&
    /OOM when allocating|out of memory|RESOURCE_EXHAUSTED/i.test(error.message));

/** Lays each batch out as `pieces` rows, the last of them padded. */
export function inPieces<Values extends Int32Array | Float32Array>(
  batches: Values,
  size: number,
  pieces: number,
  padding: (batch: Values) => number,
): Values {
  const padded = pieces * Math.ceil(size / pieces);
  const Like = batches.constructor as new (length: number) => Values;
  if (padded === size) return batches.slice() as Values;
  const laid = new Like((batches.length / size) * padded);
  for (let from = 0, to = 0; from < batches.length; from += size, to += padded) {
    const batch = batches.subarray(from, from + size) as Values;
    laid.fill(padding(batch), to, to + padded).set(batch, to);
  }
  return laid;
}

/**
 * Adds a micro-batch's gradients to those before it, and updates only after a batch's last.
 * @param state What `update` replaces, then a sum for each gradient.
 * @param isLast 1 or 0.
 */
export function accumulate(
  state: Tensor[],
  gradients: Tensor[],
  isLast: Tensor,
  update: (state: Tensor[], gradients: Tensor[]) => Tensor[],
): Tensor[] {
  const before = state.slice(0, -gradients.length);
  const sums = gradients.map((gradient, i) => tf.add(state[before.length + i]!, gradient));
  const goesOn = tf.sub(1, isLast);
  return [
    ...update(before, sums).map((after, i) =>
      tf.add(tf.mul(after, isLast), tf.mul(before[i]!, goesOn)),
    ),
    ...sums.map((sum) => tf.mul(sum, goesOn)),
  ];
}
