import type { Tensor, Tensor4D } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import { pair, type LayerOf, type Padding } from './network.ts';

const bordersOf = ([top, bottom, left, right]: number[]): [number, number][] => [
  [0, 0],
  [top!, bottom!],
  [left!, right!],
  [0, 0],
];

/** tfjs has gradients only for its two named paddings, so any other is an op of its own. */
function framed(x: Tensor4D, padding: Padding | undefined, fill = 0): [Tensor4D, 'same' | 'valid'] {
  if (!padding) return [x, 'same'];
  return [padding.some(Boolean) ? tf.pad(x, bordersOf(padding), fill) : x, 'valid'];
}

export function pad(x: Tensor4D, { padding, mirror }: LayerOf<'pad'>): Tensor {
  const added = bordersOf(padding.map((amount) => Math.max(amount, 0)));
  const cut = bordersOf(padding.map((amount) => Math.max(-amount, 0)));
  const grown = mirror ? tf.mirrorPad(x, added, mirror) : tf.pad(x, added);
  if (padding.every((amount) => amount >= 0)) return grown;
  return tf.slice(
    grown,
    cut.map(([before]) => before),
    cut.map(([before, after], axis) => grown.shape[axis]! - before - after),
  );
}

export function convolve(image: Tensor4D, kernel: Tensor4D, layer: LayerOf<'conv'>): Tensor {
  const { inputs, stride, groups = 1, dilation } = layer;
  const [x, mode] = framed(image, layer.padding);
  const [height, width] = kernel.shape;
  const slide = (input: Tensor4D): Tensor4D => {
    if (groups === 1) return tf.conv2d(input, kernel, stride, mode);
    if (groups === inputs && typeof stride === 'number')
      return tf.depthwiseConv2d(input, kernel.reshape([height, width, inputs, -1]), stride, mode);
    // TensorFlow has no gradient for its own grouped convolution.
    const kernels = tf.split<Tensor4D>(kernel, groups, 3);
    const parts = tf.split<Tensor4D>(input, groups, 3);
    return tf.concat(
      parts.map((part, i) => tf.conv2d(part, kernels[i]!, stride, mode)),
      3,
    );
  };
  if (!dilation) return slide(x);
  // Nor has tfjs for a dilated one, which is a plain one on each of the interleaved grids.
  const block = pair(dilation);
  const spare = block.map((step, i) => [0, (step - (x.shape[i + 1]! % step)) % step]);
  return tf.batchToSpaceND(slide(tf.spaceToBatchND(x, block, spare)), block, spare);
}

export function maxPool(image: Tensor4D, { size, stride, padding }: LayerOf<'maxPool'>): Tensor {
  const [x, mode] = framed(image, padding, -3e38);
  return tf.maxPool(x, size, stride, mode);
}

export function averagePool(image: Tensor4D, layer: LayerOf<'averagePool'>): Tensor {
  const { size, stride, padding } = layer;
  const pool = (input: Tensor4D): Tensor => {
    const [x, mode] = framed(input, padding);
    return tf.avgPool(x, size, stride, mode);
  };
  if (!padding?.some(Boolean)) return pool(image);
  return tf.div(pool(image), pool(tf.ones([1, image.shape[1], image.shape[2], 1])));
}
