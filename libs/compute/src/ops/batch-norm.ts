import type { GradSaveFunc, Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';

/** The share of a running statistic that each batch replaces. */
export const MOMENTUM = 0.1;

const blend = (running: Tensor, batch: Tensor, correction = 1): Tensor =>
  tf.add(tf.mul(running, 1 - MOMENTUM), tf.mul(batch, MOMENTUM * correction));

/** Normalises the last axis by the batch's own statistics, and gives `update` the next running ones. */
export function trainingBatchNorm(
  input: Tensor,
  { scale, offset, mean, variance }: Record<'scale' | 'offset' | 'mean' | 'variance', Tensor>,
  epsilon: number,
  update: (name: 'mean' | 'variance', value: Tensor) => void,
): Tensor {
  const rows = input.size / scale.size;
  const normalise = tf.customGrad((...args) => {
    const [x, gamma, beta, save] = args as [Tensor, Tensor, Tensor, GradSaveFunc];
    const batchMean = tf.div(tf.sum(x, 0), rows);
    const centred = tf.sub(x, batchMean);
    const batchVariance = tf.div(tf.sum(tf.square(centred), 0), rows);
    update('mean', blend(mean, batchMean));
    update('variance', blend(variance, batchVariance, rows / Math.max(1, rows - 1)));
    const precision = tf.rsqrt(tf.add(batchVariance, epsilon));
    const standard = tf.mul(centred, precision);
    save([standard, tf.mul(gamma, precision)]);
    return { value: tf.add(tf.mul(standard, gamma), beta), gradFunc: gradients };
  });
  return tf.reshape(normalise(tf.reshape(input, [rows, -1]), scale, offset), input.shape);
}

/** Of the input, the scale and the offset, in far fewer ops than the chain rule would take. */
function gradients(dy: Tensor, [standard, gain]: Tensor[]): Tensor[] {
  const dOffset = tf.sum(dy, 0);
  const dScale = tf.sum(tf.mul(dy, standard!), 0);
  const throughStatistics = tf.div(tf.add(tf.mul(standard!, dScale), dOffset), dy.shape[0]);
  return [tf.mul(tf.sub(dy, throughStatistics), gain!), dScale, dOffset];
}
