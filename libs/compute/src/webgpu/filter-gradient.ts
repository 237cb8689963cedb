import type { Conv2DBackpropFilterAttrs, Tensor4D, TensorInfo } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import { backend } from './backend.ts';
import { runShader } from './shaders.ts';
import { sumMiddle } from './sums.ts';

/** Enough to keep a large GPU busy. */
const THREADS = 2 ** 17;
/** A thread sums this many input channels by as many output ones, which spares most of its reads. */
const TILE = 4;

/** tfjs gives each weight one thread for the whole batch. This also splits the batch's pixels among threads. */
export function filterGradient(
  { x, dy }: Record<'x' | 'dy', TensorInfo>,
  { strides, pad, filterShape }: Conv2DBackpropFilterAttrs,
): TensorInfo {
  const shape = x.shape as Tensor4D['shape'];
  const conv = tf.backend_util.computeConv2DInfo(shape, filterShape, strides, 1, pad);
  const { inHeight, inWidth, inChannels, outHeight, outWidth, outChannels, filterWidth } = conv;
  const pixels = conv.batchSize * outHeight * outWidth;
  const [down, across] = [inChannels, outChannels].map((channels) =>
    Math.ceil(channels / TILE),
  ) as [number, number];
  const tiles = conv.filterHeight * filterWidth * down * across;
  const share = Math.max(16, Math.ceil((pixels * tiles) / THREADS));
  const parts = Math.ceil(pixels / share);
  const four = (array: string, at: string, first: string, channels: number): string =>
    `vec4f(${[0, 1, 2, 3].map((i) => `${array}[${at} * ${channels} + min(${first} + ${i}, ${channels - 1})]`).join()})`;

  const partial = runShader({
    inputs: { x, dy },
    shape: [parts, tf.util.sizeFromShape(filterShape)],
    threads: parts * tiles,
    code: `
      let part = index / ${tiles};
      let tap = index % ${tiles} / ${down * across};
      let firstIn = index / ${across} % ${down} * ${TILE};
      let firstOut = index % ${across} * ${TILE};
      var sums = mat4x4f();
      for (var pixel = part * ${share}; pixel < min(${pixels}, (part + 1) * ${share}); pixel++) {
        let row = pixel / ${outWidth} % ${outHeight} * ${conv.strideHeight} + tap / ${filterWidth} - ${conv.padInfo.top};
        let column = pixel % ${outWidth} * ${conv.strideWidth} + tap % ${filterWidth} - ${conv.padInfo.left};
        if (row < 0 || row >= ${inHeight} || column < 0 || column >= ${inWidth}) { continue; }
        let at = (pixel / ${outHeight * outWidth} * ${inHeight} + row) * ${inWidth} + column;
        let ins = ${four('x', 'at', 'firstIn', inChannels)};
        let outs = ${four('dy', 'pixel', 'firstOut', outChannels)};
        sums += mat4x4f(ins.x * outs, ins.y * outs, ins.z * outs, ins.w * outs);
      }
      for (var i = 0; i < min(${TILE}, ${inChannels} - firstIn); i++) {
        let start = ((part * ${conv.filterHeight * filterWidth} + tap) * ${inChannels} + firstIn + i) * ${outChannels} + firstOut;
        for (var o = 0; o < min(${TILE}, ${outChannels} - firstOut); o++) { result[start + o] = sums[i][o]; }
      }`,
  });
  using _partial = { [Symbol.dispose]: () => backend().disposeData(partial.dataId) };
  return sumMiddle(partial, [1, parts, partial.shape[1]!], filterShape);
}
