import type { FloatArray, NamedArrays } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import { tf } from './tf.ts';

export const toTensor = ({ values, shape }: FloatArray): Tensor => tf.tensor(values, shape);

export const toTensors = (arrays: NamedArrays): Record<string, Tensor> =>
  byName(Object.keys(arrays), Object.values(arrays).map(toTensor));

export const fromTensor = (tensor: Tensor): FloatArray => ({
  shape: tensor.shape,
  values: tensor.dataSync<'float32'>(),
});

export const byName = <T>(names: string[], values: T[]): Record<string, T> =>
  Object.fromEntries(names.map((name, i) => [name, values[i]!]));

/** The same values, through which no gradient flows. */
export const stopGradient = (x: Tensor): Tensor =>
  tf.customGrad((input) => ({
    value: tf.clone(input as Tensor),
    gradFunc: (dy: Tensor) => tf.zerosLike(dy),
  }))(x);

/** Disposes of the tensors made in a block, as `tf.tidy` does for a function: `using _ = scope()`. */
export function scope(): Disposable {
  tf.engine().startScope();
  return { [Symbol.dispose]: () => tf.engine().endScope() };
}
