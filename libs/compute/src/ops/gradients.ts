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

/** Adds the gradient of each mirrored border to the pixels that it copied. */
function foldBorders(dy: Tensor, paddings: [number, number][], mode: string): Tensor {
  const skipped = Number(mode === 'reflect');
  return paddings.reduce((whole, [before, after], axis) => {
    if (before + after === 0) return whole;
    const length = whole.shape[axis]! - before - after;
    const [first, inner, last] = tf.split(whole, [before, length, after], axis) as [
      Tensor,
      Tensor,
      Tensor,
    ];
    const placed = (border: Tensor, start: number): Tensor =>
      tf.pad(
        tf.reverse(border, axis),
        paddings.map((_, i) =>
          i === axis ? [start, length - start - border.shape[axis]!] : [0, 0],
        ),
      );
    return tf.addN([inner, placed(first, skipped), placed(last, length - skipped - after)]);
  }, dy);
}

export function useGradients(): void {
  // tfjs's own multiply by an array of ones, which a trace would carry as a constant and a GPU would be sent.
  replaceGradient({
    kernelName: 'Sum',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { axis }) => ({ x: () => spread(dy as Tensor, x!, axis as Axis) }),
  });
  replaceGradient({
    kernelName: 'Mean',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { axis }) => ({
      x: () => spread(tf.div(dy as Tensor, x!.size / (dy as Tensor).size), x!, axis as Axis),
    }),
  });
  // tfjs's own drops the borders.
  replaceGradient({
    kernelName: 'MirrorPad',
    gradFunc: (dy, _, { paddings, mode }) => ({
      x: () => foldBorders(dy as Tensor, paddings as [number, number][], mode as string),
    }),
  });
  // tfjs's own multiplies by the condition, which lets a NaN through.
  replaceGradient({
    kernelName: 'Select',
    inputsToSave: ['condition'],
    gradFunc: (dy, [condition]) => ({
      condition: () => tf.zerosLike(dy as Tensor),
      t: () => tf.where(condition!, dy as Tensor, tf.zerosLike(dy as Tensor)),
      e: () => tf.where(condition!, tf.zerosLike(dy as Tensor), dy as Tensor),
    }),
  });
  tf.registerGradient({
    kernelName: 'DepthToSpace',
    gradFunc: (dy, _, { blockSize }) => ({
      x: () => spaceToDepth(dy as Tensor, blockSize as number),
    }),
  });
}
