import type { Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** The weights, then their first moments, then their second moments. */
export const adamState = (weights: Tensor[]): Tensor[] => [
  ...weights,
  ...[...weights, ...weights].map((weight) => tf.zerosLike(weight)),
];

/** The learning rate with both bias corrections folded in. Steps count from 1. */
export const adamStepSize = (rate: number, step: number): number =>
  (rate * Math.sqrt(1 - BETA2 ** step)) / (1 - BETA1 ** step);

export function adamUpdate(state: Tensor[], gradients: Tensor[], stepSize: Tensor): Tensor[] {
  const count = gradients.length;
  const first = gradients.map((g, i) => blend(state[count + i]!, g, BETA1));
  const second = gradients.map((g, i) => blend(state[2 * count + i]!, tf.square(g), BETA2));
  const weights = first.map((m, i) =>
    tf.sub(state[i]!, tf.div(tf.mul(stepSize, m), tf.add(tf.sqrt(second[i]!), EPSILON))),
  );
  return [...weights, ...first, ...second];
}

const blend = (average: Tensor, value: Tensor, decay: number): Tensor =>
  tf.add(tf.mul(average, decay), tf.mul(value, 1 - decay));
