import type { Sketch } from '@credence/compute';

// Small networks that read a base's features: dense on vectors, and convolutional on maps.

const SLOPE = 0.1;

const linear = (input: Sketch, units: number, stride = 1): Sketch =>
  input.shape.length === 1 ? input.dense(units) : input.conv(units, 2 * stride + 1, stride, true);

const layer = (input: Sketch, units: number, stride = 1): Sketch =>
  linear(input, units, stride).leakyRelu(SLOPE);

/** A stem, which makes a map `stride` times smaller, then residual blocks. */
export function trunk(
  input: Sketch,
  { width, blocks }: { width: number; blocks: number },
  stride = 1,
): Sketch {
  let last = layer(input, width, stride);
  for (let i = 0; i < blocks; i++)
    last = linear(layer(last, width), width).add(last).leakyRelu(SLOPE);
  return last;
}

/** Ends in `shape`: a vector, or a map whose sides are a whole multiple of the input's. */
export function branch(input: Sketch, shape: number[]): Sketch {
  if (shape.length === 1) {
    let last = input;
    while (last.shape.length > 1 && Math.max(last.shape[0]!, last.shape[1]!) > 4)
      last = last.conv(last.units, 3, 2, true).leakyRelu(SLOPE);
    return layer(last.flatten(), Math.max(128, input.units)).dense(shape[0]!);
  }
  return linearMap(layer(input, input.units), shape);
}

/** One convolution, from a map to one whose sides are a whole multiple of its own. */
export function linearMap(input: Sketch, shape: number[]): Sketch {
  const ratio = shape[0]! / input.shape[0]!;
  const stacked = linear(input, ratio ** 2 * shape[2]!);
  return ratio === 1 ? stacked : stacked.depthToSpace(ratio);
}

/** From a vector to `shape`. An image grows from a coarse map, by transposed convolutions. */
export function decoder(input: Sketch, shape: number[], width: number): Sketch {
  const code = layer(input, width);
  if (shape.length === 1) return layer(code, width).dense(shape[0]!);
  const maps = [shape];
  for (let units = 16; Math.max(maps[0]![0]!, maps[0]![1]!) > 8; units = Math.min(64, 2 * units))
    maps.unshift([...maps[0]!.slice(0, 2).map((side) => Math.ceil(side / 2)), units]);
  const [coarsest, ...finer] = maps as [number[], ...number[][]];
  const start = code.dense(coarsest[0]! * coarsest[1]! * coarsest[2]!).reshape(coarsest);
  return finer.reduce((last, to) => last.leakyRelu(SLOPE).convTranspose(to, 4, 2), start).sigmoid();
}
