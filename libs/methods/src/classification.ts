import { tf, type Tensor } from '@credence/compute';

// Each function takes logits [batch, classes].

/** -Σ y log p, for one-hot y: [batch]. */
export const crossEntropy = (logits: Tensor, y: Tensor): Tensor =>
  tf.neg(tf.sum(tf.mul(y, tf.logSoftmax(logits)), 1));

/** -Σ p log p, in nats: [batch]. */
export const entropy = (logits: Tensor): Tensor => crossEntropy(logits, tf.softmax(logits));

/** The most probable class, one-hot: [batch, classes]. */
export const predictedClass = (logits: Tensor): Tensor =>
  tf.oneHot(tf.argMax(logits, 1), logits.shape[1]!, 1, 0, 'float32');
