import type { GradConfig, Tensor } from '@tensorflow/tfjs';

import { tf } from './addon.ts';
import { nativeOp } from './ops.ts';

// tfjs builds these gradients from several ops, or from arrays of ones that a trace would carry as constants.

type Axis = number | number[];

/** Spreads the gradient of a reduction back over the axes that it removed. */
function spread(dy: Tensor, x: Tensor, axis: Axis): Tensor {
  const axes = tf.util.parseAxisParam(axis, x.shape);
  const kept = x.shape.map((size, i) => (axes.includes(i) ? 1 : size));
  return nativeOp('BroadcastTo', tf.reshape(dy, kept), tf.tensor1d(x.shape, 'int32'));
}

const gradients: GradConfig[] = [
  {
    kernelName: 'Relu',
    inputsToSave: [],
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('ReluGrad', dy as Tensor, y!) }),
  },
  {
    kernelName: 'Sigmoid',
    inputsToSave: [],
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('SigmoidGrad', y!, dy as Tensor) }),
  },
  {
    kernelName: 'Sum',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { axis }) => ({ x: () => spread(dy as Tensor, x!, axis as Axis) }),
  },
];

export function useNativeGradients(): void {
  for (const gradient of gradients) {
    tf.unregisterGradient(gradient.kernelName);
    tf.registerGradient(gradient);
  }
}
