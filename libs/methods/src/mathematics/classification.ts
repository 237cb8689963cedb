import { tf, type Tensor } from '@credence/compute';
import type { Task } from '@credence/contracts';

// Each function takes logits whose last axis is the classes.

/** -Σ y log p, for one-hot y. */
export const crossEntropy = (logits: Tensor, y: Tensor): Tensor =>
  tf.neg(tf.sum(tf.mul(y, tf.logSoftmax(logits)), -1));

/** -Σ p log p, in nats. */
export const entropy = (logits: Tensor): Tensor => crossEntropy(logits, tf.softmax(logits));

/** The most probable class, one-hot: [batch, classes]. */
export const predictedClass = (logits: Tensor): Tensor =>
  tf.oneHot(tf.argMax(logits, 1), logits.shape[1]!, 1, 0, 'float32');

/** Outputs on the scale of their targets: probabilities for a classifier, and otherwise as they are. */
export const responseOf = (task: Task, outputs: Tensor): Tensor =>
  task === 'classification' ? tf.softmax(outputs) : outputs;

export const CONFIDENCE_SCORES = {
  entropy: 'The entropy of the probabilities.',
  one_minus_max_p: 'The probability of every class but the predicted one.',
};

export const confidenceScores = (
  logits: Tensor,
): Record<keyof typeof CONFIDENCE_SCORES, () => Tensor> => ({
  entropy: () => entropy(logits),
  // Summed, not subtracted from 1, which in float32 would round confident rows to a tie.
  one_minus_max_p: () => tf.sum(tf.mul(tf.softmax(logits), tf.sub(1, predictedClass(logits))), 1),
});
