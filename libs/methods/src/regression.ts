import {
  stopGradient,
  tf,
  type Model,
  type Output,
  type Sketch,
  type Tensor,
} from '@credence/compute';

import {
  bounded,
  gaussianLoss,
  meanSquaredError,
  varianceOf,
} from './mathematics/gaussian-outputs.ts';
import { sideBySide } from './mathematics/stacks.ts';
import type { Course, Prediction } from './method.ts';
import { fitInflation, inflate } from './training/inflation.ts';

// Stirn et al., "Faithful Heteroscedastic Regression with Neural Networks", 2023. The mean learns from the
// squared error alone, so predicting a variance beside it costs no accuracy.

const VARIANCE_UNITS = 32;

/** [batch, 1] or [members, 1, batch], to [members, batch]. */
export const byMember = (x: Tensor): Tensor =>
  x.rank === 3 ? tf.squeeze(x, [1]) : tf.transpose(x);

const logVariance = (output: Output): Tensor => bounded(byMember(output('logVariance')), -14, 6);

/** The means of a prediction's passes or members: [passes, batch]. */
export type Means = (output: Output) => Tensor;

export const meanLayer: Means = (output) => byMember(output('mean'));

/**
 * Trains the layer `mean`, and a variance on the layer `features`.
 * @param members Where those layers are stacks.
 */
export function fitRegression(
  course: Course,
  features: Sketch,
  means: Means,
  members?: number,
): Model {
  const trained = course.train({
    network: features.dense(VARIANCE_UNITS, members).relu().dense(1, members).named('logVariance')
      .network,
    loss(output, _, y, { key }) {
      const squared = tf.square(tf.sub(meanLayer(output), tf.transpose(y)));
      // The validation loss chooses the best mean.
      if (!key) return tf.mean(squared, 0);
      const s = logVariance(output.with('features', stopGradient(output('features'))));
      // The noise is what remains once the passes are averaged.
      const remaining = stopGradient(tf.square(tf.sub(tf.mean(means(output), 0), tf.transpose(y))));
      return tf.mean(tf.add(squared, gaussianLoss(remaining, s)), 0);
    },
  });
  return fitInflation(course, trained, (output, _, y) => {
    const { outputs, scores } = predictRegression(output, means, 1);
    return { errors: meanSquaredError(outputs, y), variances: scores.variance() };
  });
}

export const REGRESSION_SCORES = {
  variance: 'The expected squared error: the sum of the other two.',
  aleatoric: 'The predicted variance of the noise.',
  epistemic: "The variance of the passes' predictions: high where they disagree.",
};

export function predictRegression(
  output: Output,
  means: Means,
  unit: number,
): Prediction<keyof typeof REGRESSION_SCORES> {
  const passes = means(output);
  const scaled = (variance: Tensor): Tensor => inflate(output, variance, unit);
  const aleatoric = (): Tensor => scaled(tf.mean(tf.exp(logVariance(output)), 0));
  const epistemic = (): Tensor => scaled(varianceOf(passes));
  return {
    outputs: tf.expandDims(tf.mean(passes, 0), 1),
    features: () => sideBySide(output('features')),
    scores: { variance: () => tf.add(aleatoric(), epistemic()), aleatoric, epistemic },
  };
}
