import { add, reduce } from '../graph/arithmetic.ts';
import { range } from '../graph/arrays.ts';
import type { Padding, Value } from '../graph/graph.ts';
import { depthToSpace, pad, resize, type Resizing } from '../graph/images.ts';
import { reshape } from '../graph/layout.ts';
import { conv, convTranspose } from '../graph/products.ts';
import { shapeOf } from '../graph/views.ts';
import { evenPadding, pool, type Window } from '../graph/windows.ts';
import { refuse, type Attributes } from '../refusals.ts';
import { activated } from './activations.ts';
import type { Call, Converters } from './call.ts';

/** Height then width. A sequence is an image one pixel high. */
function sidesOf(config: Attributes, name: string, usual: number[] = [1, 1]): number[] {
  const given = config.get<number | number[]>(name, usual);
  if (typeof given === 'number') return [given, given];
  return given.length === 1 ? [1, ...given] : given;
}

function slidingOf(config: Attributes, usualStride?: number[]): Omit<Window, 'size'> {
  const isSame = config.oneOf('padding', 'valid', 'same') === 'same';
  const stride = sidesOf(config, 'strides', usualStride);
  return {
    stride,
    dilation: sidesOf(config, 'dilation_rate'),
    ...(!isSame && { padding: [0, 0, 0, 0] }),
  };
}

/** Adds the bias and the activation that end a layer with a kernel. */
export function completed(product: Value, call: Call): Value {
  // The weights' shapes tell the same.
  call.config.ignore(/^(units|filters|kernel_size|depth_multiplier)$/);
  return activated(
    call.config.get<boolean>('use_bias', true) ? add(product, call.weight('bias')) : product,
    call,
  );
}

function convolved(call: Call): Value {
  const { x, config } = call;
  const { shape, values } = call.weight('kernel');
  const kernel = { shape: shape.length === 3 ? [1, ...shape] : shape, values };
  return completed(
    conv(x, kernel, { ...slidingOf(config), groups: config.get('groups', 1) }),
    call,
  );
}

function depthwise({ x, config, weight }: Call, dilates = true): Value {
  const { shape, values } = weight('depthwise_kernel');
  config.oneOf('groups', 1);
  const [height, width, groups, multiplier] = shape as [number, number, number, number];
  return conv(
    x,
    { shape: [height, width, 1, groups * multiplier], values },
    { ...slidingOf(config), groups, ...(!dilates && { dilation: [1, 1] }) },
  );
}

const pooling =
  (kind: 'maxPool' | 'averagePool') =>
  ({ x, config }: Call): Value => {
    const size = sidesOf(config, 'pool_size', [2, 2]);
    return pool(x, kind, { size, ...slidingOf(config, size) });
  };

const globalPooling =
  (by: 'mean' | 'max') =>
  ({ x, config }: Call): Value => {
    const result = reduce(x, by, range(x.axes.length - 1));
    return config.get<boolean>('keepdims', false) ? result : reshape(result, shapeOf(x).slice(-1));
  };

const onSequence =
  (convert: (call: Call) => Value) =>
  (call: Call): Value => {
    const result = convert({ ...call, x: reshape(call.x, [1, ...shapeOf(call.x)]) });
    return reshape(result, shapeOf(result).slice(1));
  };

function bordersOf(config: Attributes, name: string): number[] {
  const given = config.get<number | (number | number[])[]>(name);
  return (typeof given === 'number' ? [given, given] : given).flatMap((side) =>
    typeof side === 'number' ? [side, side] : side,
  );
}

function interpolationOf(
  { config, version }: Call,
  usual: string,
): Pick<Resizing, 'align' | 'method'> {
  const isNearest = config.oneOf('interpolation', usual, 'nearest', 'bilinear') === 'nearest';
  // TensorFlow 2 moved the grid by half a pixel. TensorFlow.js and the Keras of TensorFlow 1 did not.
  const isOld = /^tfjs|^2\.[0-3]\.\d+$/.test(version);
  return isNearest
    ? { align: 'centres', method: 'halfUp' }
    : { align: isOld ? 'origin' : 'centres', method: 'linear' };
}

export const IMAGE_LAYERS: Converters = {
  Conv1D: onSequence(convolved),
  Conv2D: convolved,
  // TensorFlow.js saves this layer's dilation, but never applies it.
  DepthwiseConv2D: (call) => completed(depthwise(call, !call.version.startsWith('tfjs')), call),
  SeparableConv2D(call) {
    const spread = depthwise(call);
    return completed(conv(spread, call.weight('pointwise_kernel'), { stride: [1, 1] }), call);
  },
  Conv2DTranspose(call) {
    const { x, config } = call;
    const kernel = call.weight('kernel');
    const { stride, dilation, padding } = slidingOf(config);
    config.oneOf('groups', 1);
    if (dilation!.some((step) => step > 1)) refuse('dilation_rate is not supported');
    // The result is at least the input's size times the stride, and with "same" exactly that.
    const overlaps = stride.map((step, axis) => kernel.shape[axis]! - step);
    const cut = padding ?? evenPadding(overlaps.map((overlap) => Math.max(overlap, 0) + 1));
    const crop = cut.map((amount, i) => amount + (i % 2) * Math.min(overlaps[i >> 1]!, 0));
    return completed(convTranspose(x, kernel, stride, crop as Padding), call);
  },
  MaxPooling1D: onSequence(pooling('maxPool')),
  MaxPooling2D: pooling('maxPool'),
  AveragePooling1D: onSequence(pooling('averagePool')),
  AveragePooling2D: pooling('averagePool'),
  GlobalMaxPooling1D: globalPooling('max'),
  GlobalMaxPooling2D: globalPooling('max'),
  GlobalAveragePooling1D: globalPooling('mean'),
  GlobalAveragePooling2D: globalPooling('mean'),
  ZeroPadding2D: ({ x, config }) => pad(x, bordersOf(config, 'padding') as Padding),
  Cropping2D: ({ x, config }) =>
    pad(x, bordersOf(config, 'cropping').map((amount) => -amount) as Padding),
  UpSampling2D(call) {
    const amounts = sidesOf(call.config, 'size', [2, 2]) as [number, number];
    return resize(call.x, { amounts, relative: true, ...interpolationOf(call, 'nearest') });
  },
  Resizing(call) {
    const { x, config } = call;
    for (const name of ['crop_to_aspect_ratio', 'pad_to_aspect_ratio', 'antialias'])
      config.oneOf(name, false);
    config.ignore(/^fill_(mode|value)$/);
    const amounts: [number, number] = [config.get('height'), config.get('width')];
    return resize(x, { amounts, relative: false, ...interpolationOf(call, 'bilinear') });
  },
  // UpscalerJS's own, which hold no code.
  ...Object.fromEntries(
    [2, 3, 4, 8].map((size) => [
      `PixelShuffle${size}x`,
      ({ x, config }: Call) => depthToSpace(x, config.oneOf('scale', size)),
    ]),
  ),
};
