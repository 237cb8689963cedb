import { flatten, tf, type Tensor } from '@credence/compute';

/** [batch, ...] to [batch]. */
export const rowMean = (x: Tensor): Tensor => (x.rank === 1 ? x : tf.mean(flatten(x), 1));

export const meanSquaredError = (outputs: Tensor, y: Tensor): Tensor =>
  rowMean(tf.square(tf.sub(outputs, y)));

/** ½ · exp(-s) · error² + ½ · s, for a log-variance s. */
export const gaussianLoss = (squaredError: Tensor, s: Tensor): Tensor =>
  tf.mul(0.5, tf.add(tf.mul(tf.exp(tf.neg(s)), squaredError), s));

/** Keeps a value between two bounds, smoothly: a clip would leave rows at the bound tied, and with no gradient. */
export const bounded = (x: Tensor, low: number, high: number): Tensor =>
  tf.add(low, tf.sub(tf.softplus(tf.sub(x, low)), tf.softplus(tf.sub(x, high))));

/**
 * A standard deviation near √level. It is linear in a large `spread`, as errors are in an image's
 * contrast, where an exponential would blow up on the first sharper image.
 */
export const deviationOf = (spread: Tensor, level: Tensor): Tensor =>
  tf.mul(tf.sqrt(level), tf.add(tf.softplus(tf.mul(3, spread)), 0.02));

/** The variance over the first axis. */
export const varianceOf = (passes: Tensor): Tensor =>
  tf.mean(tf.square(tf.sub(passes, tf.mean(passes, 0))), 0);
