import type { Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import { ops } from './ops.ts';

/**
 * Uniform values in [0, 1) that depend only on the arguments.
 * @param like A shape, or a batch: then they are one row, which all of its rows can share.
 * @param key int32 [2]: the seed and the step.
 * @param stream Tells apart several draws within one step. Below 256.
 */
export const randomUniform = (like: number[] | Tensor, key: Tensor, stream: number): Tensor =>
  Array.isArray(like) ? ops.randomUniform(like, key, stream) : ops.randomRow(like, key, stream);

/** Standard normal values, by Box and Muller's transform. Uses `stream` and the one after it. */
export function randomNormal(like: number[] | Tensor, key: Tensor, stream: number): Tensor {
  const radius = tf.sqrt(tf.mul(-2, tf.log(tf.sub(1, randomUniform(like, key, stream)))));
  return tf.mul(radius, tf.cos(tf.mul(2 * Math.PI, randomUniform(like, key, stream + 1))));
}
