import type { Conv2DAttrs, GradConfig, Tensor, Tensor4D } from '@tensorflow/tfjs';

import { tf } from './addon.ts';
import { nativeOp } from './ops.ts';

/** With fewer input channels, oneDNN's own kernel is as fast. With 512 on a small map, it takes eight times as long. */
const FEWEST_CHANNELS = 64;
/** The patches are several times the size of the input. */
const MOST_VALUES = 2 ** 25;

type Conv = ReturnType<typeof tf.backend_util.computeConv2DInfo>;

/** For each output pixel and each tap, the input pixel that it reads. Padding is one past the last. */
function pixelsRead(conv: Conv): number[] {
  const { inHeight, inWidth, outWidth, filterWidth, padInfo } = conv;
  const taps = conv.filterHeight * filterWidth;
  return Array.from({ length: conv.outHeight * outWidth * taps }, (_, i) => {
    const [pixel, tap] = [Math.floor(i / taps), i % taps];
    const row =
      Math.floor(pixel / outWidth) * conv.strideHeight +
      Math.floor(tap / filterWidth) -
      padInfo.top;
    const column = (pixel % outWidth) * conv.strideWidth + (tap % filterWidth) - padInfo.left;
    const isInside = row >= 0 && row < inHeight && column >= 0 && column < inWidth;
    return isInside ? row * inWidth + column : inHeight * inWidth;
  });
}

function byOneProduct(x: Tensor, dy: Tensor, conv: Conv): Tensor {
  const pixels = tf.pad(tf.reshape(x, [conv.batchSize, -1, conv.inChannels]), [
    [0, 0],
    [0, 1],
    [0, 0],
  ]);
  const patches = nativeOp(
    'GatherV2',
    pixels,
    tf.tensor1d(pixelsRead(conv), 'int32'),
    tf.scalar(1, 'int32'),
  );
  const errors = tf.reshape(dy, [-1, conv.outChannels]);
  const product = tf.matMul(tf.reshape(patches, [errors.shape[0], -1]), errors, true);
  return tf.reshape(product, conv.filterShape);
}

/** A convolution's gradient on the CPU, where that of a deep filter is a product of matrices. */
export function convolutionGradient(): GradConfig {
  const usual = tf.getGradient('Conv2D');
  return {
    ...usual,
    gradFunc(dy, saved, attributes) {
      const [x, filter] = saved as [Tensor4D, Tensor4D];
      const { strides, pad } = attributes as unknown as Conv2DAttrs;
      const conv = tf.backend_util.computeConv2DInfo(x.shape, filter.shape, strides, 1, pad);
      const taps = conv.filterHeight * conv.filterWidth;
      const values = conv.batchSize * conv.outHeight * conv.outWidth * taps * conv.inChannels;
      const gradients = usual.gradFunc(dy, saved, attributes);
      return taps > 1 && conv.inChannels >= FEWEST_CHANNELS && values <= MOST_VALUES
        ? { ...gradients, filter: () => byOneProduct(x, dy as Tensor, conv) }
        : gradients;
    },
  };
}
