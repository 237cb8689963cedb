import type { GradConfig, Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import { ops } from './ops.ts';

export function replaceGradient(gradient: GradConfig): void {
  tf.unregisterGradient(gradient.kernelName);
  tf.registerGradient(gradient);
}

type Axis = number | number[];

/** Spreads the gradient of a reduction back over the axes that it removed. */
function spread(dy: Tensor, x: Tensor, axis: Axis): Tensor {
  const axes = tf.util.parseAxisParam(axis, x.shape);
  const kept = x.shape.map((size, i) => (axes.includes(i) ? 1 : size));
  return ops.broadcastTo(tf.reshape(dy, kept), x.shape);
}

/** tfjs's own multiplies by an array of ones, which a trace would carry as a constant and a GPU would be sent. */
export const useGradients = (): void =>
  replaceGradient({
    kernelName: 'Sum',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { axis }) => ({ x: () => spread(dy as Tensor, x!, axis as Axis) }),
  });
