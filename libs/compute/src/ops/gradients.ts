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

/** The inverse of `tf.depthToSpace`. */
function spaceToDepth(x: Tensor, size: number): Tensor {
  const [batch, height, width, channels] = x.shape as [number, number, number, number];
  const blocks = tf.reshape(x, [-1, size, width / size, size * channels]);
  return tf.reshape(tf.transpose(blocks, [0, 2, 1, 3]), [batch, height / size, width / size, -1]);
}

export function useGradients(): void {
  // tfjs's own multiplies by an array of ones, which a trace would carry as a constant and a GPU would be sent.
  replaceGradient({
    kernelName: 'Sum',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { axis }) => ({ x: () => spread(dy as Tensor, x!, axis as Axis) }),
  });
  tf.registerGradient({
    kernelName: 'DepthToSpace',
    gradFunc: (dy, _, { blockSize }) => ({
      x: () => spaceToDepth(dy as Tensor, blockSize as number),
    }),
  });
}
