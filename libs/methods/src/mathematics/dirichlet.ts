import { tf, type Tensor } from '@credence/compute';

/** Keeps α within what float32 can take Γ of. */
export const MOST_LOG_EVIDENCE = 16;

// tfjs has neither Γ nor ψ. For x ≥ 1, three steps of each one's recurrence reach where Stirling's
// series is as exact as float32, and gradients come with the ops.

const rising = (x: Tensor): Tensor[] => [x, tf.add(x, 1), tf.add(x, 2)];

export function logGamma(x: Tensor): Tensor {
  const y = tf.add(x, 3);
  const r = tf.reciprocal(y);
  const series = tf.mul(r, tf.sub(1 / 12, tf.div(tf.square(r), 360)));
  const stirling = tf.add(
    tf.sub(tf.mul(tf.sub(y, 0.5), tf.log(y)), y),
    tf.add(series, Math.log(2 * Math.PI) / 2),
  );
  return rising(x).reduce((sum, each) => tf.sub(sum, tf.log(each)), stirling);
}

export function digamma(x: Tensor): Tensor {
  const y = tf.add(x, 3);
  const r = tf.reciprocal(y);
  const series = tf.mul(r, tf.add(0.5, tf.mul(r, tf.sub(1 / 12, tf.div(tf.square(r), 120)))));
  return rising(x).reduce(
    (sum, each) => tf.sub(sum, tf.reciprocal(each)),
    tf.sub(tf.log(y), series),
  );
}

/** The entropy of Dir(α), for α [batch, classes]: [batch]. */
export function dirichletEntropy(alpha: Tensor): Tensor {
  const total = tf.sum(alpha, 1, true);
  const terms = tf.sub(
    logGamma(alpha),
    tf.mul(tf.sub(alpha, 1), tf.sub(digamma(alpha), digamma(total))),
  );
  return tf.sum(tf.sub(tf.sum(terms, 1, true), logGamma(total)), 1);
}

/** KL(Dir(α) ‖ Dir(1)). The uniform density is Γ(classes) everywhere. */
export const divergenceFromUniform = (alpha: Tensor): Tensor =>
  tf.neg(tf.add(dirichletEntropy(alpha), logGamma(tf.scalar(alpha.shape[1]!))));
