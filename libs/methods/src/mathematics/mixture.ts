import { tf, type Tensor } from '@credence/compute';

import type { Prediction } from '../method.ts';
import { entropy } from './classification.ts';

export const MIXTURE_SCORES = {
  entropy: 'The entropy of the mean probabilities.',
  mutual_information: "That entropy less the mean of the passes' own: high where they disagree.",
  spread: "The standard deviation of the passes' probabilities, averaged over the classes.",
};

/** The key of a prediction's draws. Every row gets the same ones, so no answer depends on its batch. */
export const predictionKey = (pass = 0): Tensor => tf.tensor1d([0, pass], 'int32');

/** Averages the probabilities of several passes, given as logits [passes, classes, batch]. */
export function mixture(
  stack: Tensor,
): Pick<Prediction<keyof typeof MIXTURE_SCORES>, 'outputs' | 'scores'> {
  const passes = tf.transpose(stack, [0, 2, 1]);
  const logMean = tf.sub(tf.logSumExp(tf.logSoftmax(passes), 0), Math.log(passes.shape[0]));
  // The offset leaves the probabilities as they are, and keeps the passes' energy for scores that read it.
  const logits = tf.add(logMean, tf.mean(tf.logSumExp(passes, 2, true), 0));
  return {
    outputs: logits,
    scores: {
      entropy: () => entropy(logits),
      mutual_information: () => tf.relu(tf.sub(entropy(logits), tf.mean(entropy(passes), 0))),
      spread: () => tf.mean(tf.sqrt(tf.moments(tf.softmax(passes), 0).variance), 1),
    },
  };
}
