import type { FloatArray } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import { tf } from './tf.ts';

export const toTensor = ({ values, shape }: FloatArray): Tensor => tf.tensor(values, shape);

export const fromTensor = (tensor: Tensor): FloatArray => ({
  shape: tensor.shape,
  values: tensor.dataSync<'float32'>(),
});

export const byName = <T>(names: string[], values: T[]): Record<string, T> =>
  Object.fromEntries(names.map((name, i) => [name, values[i]!]));

/** Disposes of the tensors made in a block, as `tf.tidy` does for a function: `using _ = scope()`. */
export function scope(): Disposable {
  tf.engine().startScope();
  return { [Symbol.dispose]: () => tf.engine().endScope() };
}
