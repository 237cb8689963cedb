import type { Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';

// Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3", 2011.

export const STREAMS = 256;
/** The low bits of each word that make a float. */
export const FLOAT_BITS = 24;

type Words = [number, number, number, number];

export const MULTIPLIERS = [0xd2511f53, 0xcd9e8d57] as const;
export const KEY_STEPS = [0x9e3779b9, 0xbb67ae85] as const;

/** The high word of a 64-bit product, in halves that a double holds exactly. */
const highWord = (a: number, b: number): number =>
  Math.floor((a * (b >>> 16) + Math.floor((a * (b & 0xffff)) / 2 ** 16)) / 2 ** 16);

/** Philox 4x32-10. */
function philox([a, b, c, d]: Words, low: number, high: number): Words {
  for (let round = 0; round < 10; round++) {
    [a, b, c, d] = [
      highWord(MULTIPLIERS[1], c) ^ b ^ (low + round * KEY_STEPS[0]),
      Math.imul(MULTIPLIERS[1], c),
      highWord(MULTIPLIERS[0], a) ^ d ^ (high + round * KEY_STEPS[1]),
      Math.imul(MULTIPLIERS[0], a),
    ];
  }
  return [a, b, c, d];
}

/** Draws on the host the very values that TensorFlow's stateless generator does. */
export function uniformFromPhilox(shape: number[], key: Tensor, stream: number): Tensor {
  const [seed, step] = Array.from(key.dataSync()) as [number, number];
  const draw = step * STREAMS + stream;
  const values = new Float32Array(tf.util.sizeFromShape(shape));
  for (let start = 0; start < values.length; start += 4) {
    // TensorFlow widens both numbers to 64 bits, with their signs.
    const words = philox([start / 4, 0, draw, draw >> 31], seed, seed >> 31);
    for (let i = 0; i < 4 && start + i < values.length; i++)
      values[start + i] = (words[i]! & (2 ** FLOAT_BITS - 1)) * 2 ** -FLOAT_BITS;
  }
  return tf.tensor(values, shape);
}
