import { tf, type Output, type Sketch, type Tensor } from '@credence/compute';
import type { Task } from '@credence/contracts';

import { bounded, deviationOf, gaussianLoss } from '../mathematics/gaussian-outputs.ts';
import { branch, linearMap } from '../networks/modules.ts';

/** How a module learns the expected squared error of each of its base's outputs. */
export interface VarianceHead {
  /** Adds its layers to the trunk, and gives the last. */
  sketch(trunk: Sketch, features: Sketch, outputShape: number[]): Sketch;
  variance(module: Output, outputs: Tensor): Tensor;
  /** @param error Of the prediction that is served. */
  loss(module: Output, outputs: Tensor, error: Tensor): Tensor;
}

const spread: VarianceHead['sketch'] = (trunk, _, shape) => branch(trunk, shape).named('spread');
const sigma = (module: Output): Tensor => deviationOf(module('spread'), module('level'));

/** As a share of the usual error. It bounds the gradient of a rare, confident mistake. */
const FLOOR = 0.3;

// A base seldom errs on its training rows, and a variance learned from them alone collapses.
// The branch therefore corrects p(1 - p), the error that the base itself expects.
const ofClasses: VarianceHead = {
  sketch: spread,
  variance(module, outputs) {
    const p = tf.softmax(outputs);
    return tf.mul(tf.mul(p, tf.sub(1, p)), tf.exp(bounded(module('spread'), -6, 6)));
  },
  loss: (module, outputs, error) =>
    gaussianLoss(
      tf.square(error),
      tf.log(tf.add(ofClasses.variance(module, outputs), tf.mul(FLOOR, module('level')))),
    ),
};

const ofNumbers: VarianceHead = {
  sketch: spread,
  variance: (module) => tf.square(sigma(module)),
  loss: (module, _, error) => gaussianLoss(tf.square(error), tf.log(tf.square(sigma(module)))),
};

const bias = (module: Output): Tensor => tf.mul(module('bias'), tf.sqrt(module('level')));

// Part of a pixel's error, such as invented texture, can be foreseen with its sign: E[error²] = μ² + σ².
const ofPixels: VarianceHead = {
  sketch(trunk, features, shape) {
    branch(trunk, shape).add(linearMap(features, shape)).named('bias');
    return spread(trunk, features, shape);
  },
  variance: (module) => tf.add(tf.square(bias(module)), tf.square(sigma(module))),
  // (error - μ)² / σ + σ has the Gaussian loss's minimum, but weighs edges above the many flat pixels.
  loss(module, _, error) {
    const misfit = tf.div(tf.square(tf.sub(error, bias(module))), sigma(module));
    return tf.div(tf.add(misfit, sigma(module)), tf.sqrt(module('level')));
  },
};

export const VARIANCE_HEADS: Record<Task, VarianceHead> = {
  classification: ofClasses,
  regression: ofNumbers,
  'super-resolution': ofPixels,
};
