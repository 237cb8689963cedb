import { tf, type Tensor } from '@credence/compute';

// A stack is [members, values, batch]. A plain [batch, values] stands for one that all members share.

export const asStack = (x: Tensor): Tensor => (x.rank === 3 ? x : tf.expandDims(tf.transpose(x)));

/** Every member's values side by side: [batch, members x values]. */
export const sideBySide = (x: Tensor): Tensor =>
  x.rank === 3 ? tf.transpose(tf.reshape(x, [-1, x.shape[2]!])) : x;

/** For each row, the values of the member that is one-hot in `chosen`: [batch, values]. */
export const memberOf = (x: Tensor, chosen: Tensor): Tensor =>
  x.rank === 3 ? tf.transpose(tf.sum(tf.mul(x, tf.expandDims(tf.transpose(chosen), 1)), 0)) : x;
