import type { Tensor, Tensor4D } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import type { LayerOf } from './network.ts';

type Resize = LayerOf<'resize'>;

/** Keys's kernel with a = -0.75, as in PyTorch. */
const cubic = (d: number): number =>
  d <= 1 ? (1.25 * d - 2.25) * d * d + 1 : -0.75 * (((d - 5) * d + 8) * d - 4);

const around = (at: number, reach: number, weigh: (distance: number) => number): number[][] =>
  Array.from({ length: 2 * reach }, (_, i) => {
    const pixel = Math.floor(at) - reach + 1 + i;
    return [pixel, weigh(Math.abs(pixel - at))];
  });

/** The pixels that make the value at a position, each with its weight. */
const TAPS: Record<Resize['method'], (at: number) => number[][]> = {
  floor: (at) => [[Math.floor(at), 1]],
  ceil: (at) => [[Math.ceil(at), 1]],
  halfDown: (at) => [[Math.ceil(at - 0.5), 1]],
  halfUp: (at) => [[Math.floor(at + 0.5), 1]],
  linear: (at) => around(at, 1, (distance) => 1 - distance),
  cubic: (at) => around(at, 2, cubic),
};

const lengthAfter = ({ amounts, relative }: Resize, axis: 0 | 1, from: number): number =>
  relative ? Math.floor(Math.fround(from * amounts[axis])) : amounts[axis];

/** [1, new length, old length]. */
function interpolation(layer: Resize, axis: 0 | 1, from: number): Tensor {
  const to = lengthAfter(layer, axis, from);
  const scale = layer.relative ? layer.amounts[axis] : Math.fround(to / from);
  const matrix = new Float32Array(to * from);
  for (let i = 0; i < to; i++) {
    // Each step is rounded to float32, as in onnxruntime, since that settles which pixel wins a tie.
    const at = {
      origin: i / scale,
      centres: Math.fround((i + 0.5) / scale) - 0.5,
      corners: (i * (from - 1)) / Math.max(to - 1, 1),
    }[layer.align];
    for (const [pixel, weight] of TAPS[layer.method](Math.fround(at)))
      matrix[i * from + Math.min(Math.max(pixel!, 0), from - 1)]! += weight!;
  }
  return tf.tensor(matrix, [1, to, from]);
}

/** A product for each axis serves every convention, and has a right gradient, which tfjs's resizing lacks. */
export function resize(x: Tensor4D, layer: Resize): Tensor {
  const [batch, height, width, channels] = x.shape;
  const keepsSize =
    lengthAfter(layer, 0, height) === height && lengthAfter(layer, 1, width) === width;
  if (layer.skips && keepsSize) return x;
  const wide = tf.matMul(interpolation(layer, 1, width), tf.reshape(x, [-1, width, channels]));
  const tall = tf.matMul(interpolation(layer, 0, height), tf.reshape(wide, [batch, height, -1]));
  return tf.reshape(tall, [batch, tall.shape[1]!, -1, channels]);
}
