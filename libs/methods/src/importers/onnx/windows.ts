import { add } from '../graph/arithmetic.ts';
import { isSame, range, transposed, type Constant } from '../graph/arrays.ts';
import type { Padding, Value } from '../graph/graph.ts';
import { pad } from '../graph/images.ts';
import { reshape } from '../graph/layout.ts';
import { conv, convTranspose } from '../graph/products.ts';
import { permute, shapeOf } from '../graph/views.ts';
import { evenPadding, pool, spansOf, type Window } from '../graph/windows.ts';
import { refuse } from '../refusals.ts';
import type { Call, Operators } from './call.ts';

/** Runs `fn` on the channels-last image. A sequence is an image one pixel high. */
export function onImage({ x }: Call, fn: (image: Value) => Value): Value {
  if (x.axes.length === 3) return permute(fn(permute(x, [1, 2, 0])), [2, 0, 1]);
  if (x.axes.length !== 2) refuse('it is supported only in one or two dimensions');
  const sequence = permute(x, [1, 0]);
  const result = fn(reshape(sequence, [1, ...shapeOf(sequence)]));
  return permute(reshape(result, shapeOf(result).slice(1)), [1, 0]);
}

const inTwo = (list: number[], filler: number): number[] =>
  list.length === 1 ? [filler, ...list] : list;

function windowOf({ attributes }: Call, kernel?: number[]): Window {
  const size = inTwo(attributes.get<number[]>('kernel_shape', kernel), 1);
  if (kernel && !isSame(size, kernel)) refuse('its kernel_shape is not that of its weights');
  const [stride, dilation] = ['strides', 'dilations'].map((name) =>
    inTwo(attributes.get<number[]>(name, [1]), 1),
  ) as [number[], number[]];
  const pads = attributes.get<number[]>('pads', [0, 0]);
  const [before, after] = [pads.slice(0, pads.length / 2), pads.slice(pads.length / 2)].map(
    (list) => inTwo(list, 0),
  );
  const mode = attributes.oneOf('auto_pad', 'NOTSET', '', 'VALID', 'SAME_UPPER', 'SAME_LOWER');
  const window = { size, stride, dilation };
  if (mode === 'SAME_UPPER') return window;
  if (mode !== 'SAME_LOWER')
    return { ...window, padding: [before![0]!, after![0]!, before![1]!, after![1]!] };
  if (!isSame(stride, [1, 1])) refuse('auto_pad "SAME_LOWER" is not supported with a stride');
  const [bottom, top, right, left] = evenPadding(spansOf(window));
  return { ...window, padding: [top, bottom, left, right] };
}

/** The last two axes of ONNX's weights come first, and its first two swap. */
function kernelOf(call: Call): Constant {
  const { shape, values } = call.constant(1);
  return transposed(
    { shape: shape.length === 3 ? shape.toSpliced(2, 0, 1) : shape, values },
    [2, 3, 1, 0],
  );
}

function biased(call: Call, image: Value): Value {
  const bias = call.inputs[2] && call.constant(2);
  if (!bias || bias.values.every((each) => each === 0)) return image;
  if (isSame(bias.shape, shapeOf(image).slice(2))) return add(image, bias);
  return refuse(
    'its bias does not fit its weights. Some versions of onnxscript mix up the biases of a network with batch norm: export it again with optimize=False',
  );
}

/** The lengths of an axis that a stride can tell apart, of those that the model may meet. */
const lengthsOf = (image: Value, axis: number, stride: number): number[] =>
  range(image.graph.anySize ? stride : 1, shapeOf(image)[axis]);

/** Where the padding that "same" works out is -2 or less, onnxruntime crops, and TensorFlow does not. */
function checkSamePadding(image: Value, window: Window): void {
  const crops = (span: number, axis: number): boolean => {
    const stride = window.stride[axis]!;
    return lengthsOf(image, axis, stride).some((length) => ((length - 1) % stride) - span >= 1);
  };
  if (!window.padding && spansOf(window).some(crops))
    refuse(
      'runtimes differ on auto_pad with a stride that is longer than the window. Export it with explicit pads',
    );
}

/** In these two cases onnxruntime divides by another count than the standard and PyTorch do. */
function checkCount(
  call: Call,
  image: Value,
  window: Window & { padding: Padding },
  roundsUp: boolean,
): void {
  const { size, stride, padding } = window;
  const overhangs = (axis: number): boolean =>
    roundsUp &&
    lengthsOf(image, axis, stride[axis]!).some((length) => {
      const [before, after] = padding.slice(2 * axis) as [number, number];
      const room = before + length + after - size[axis]!;
      const last = Math.ceil(room / stride[axis]!) * stride[axis]!;
      return last > room && last < before + length;
    });
  if (call.opset < 19) {
    if (overhangs(0) || overhangs(1))
      refuse(
        'before opset 19, runtimes differ on count_include_pad where ceil_mode takes a window past the edge. Export it with a later opset',
      );
    return;
  }
  const [, bottom, left] = padding;
  if (left < bottom || (left > bottom && overhangs(0)))
    refuse(
      'runtimes differ on count_include_pad when the pads at the left and the bottom differ. Pad the image in a step of its own',
    );
}

function pooled(call: Call, kind: 'maxPool' | 'averagePool', countsPadding: boolean): Value {
  const window = windowOf(call);
  const { size, stride, dilation, padding } = window;
  if (!isSame(dilation!, [1, 1])) refuse('dilations are not supported');
  const roundsUp = call.attributes.get('ceil_mode', 0) === 1;
  if (!padding && countsPadding) refuse('count_include_pad is not supported with auto_pad');
  return onImage(call, (image) => {
    checkSamePadding(image, window);
    if (!padding) return pool(image, kind, { size, stride });
    if (countsPadding) checkCount(call, image, { size, stride, padding }, roundsUp);
    // Rounding up is more padding at the end, so long as each window still starts inside the image.
    const uncounted = padding.map((amount, i) => {
      const extra =
        roundsUp && i % 2 ? Math.min(stride[i >> 1]! - 1, size[i >> 1]! - 1 - amount) : 0;
      return (countsPadding ? 0 : amount) + extra;
    }) as Padding;
    return pool(countsPadding ? pad(image, padding) : image, kind, {
      size,
      stride,
      padding: uncounted,
    });
  });
}

export const WINDOW_OPERATORS: Operators = {
  Conv: (call) =>
    onImage(call, (image) => {
      const kernel = kernelOf(call);
      const groups = call.attributes.get('group', 1);
      const window = windowOf(call, kernel.shape.slice(0, 2));
      checkSamePadding(image, window);
      return biased(call, conv(image, kernel, { ...window, groups }));
    }),
  ConvTranspose: (call) =>
    onImage(call, (image) => {
      const kernel = kernelOf(call);
      call.attributes.oneOf('group', 1);
      call.attributes.oneOf('auto_pad', 'NOTSET', '', 'VALID', 'SAME_UPPER');
      const { size, stride, dilation, padding } = windowOf(call, kernel.shape.slice(0, 2));
      if (!isSame(dilation!, [1, 1])) refuse('dilations are not supported');
      const extra = inTwo(call.attributes.get<number[]>('output_padding', [0]), 0);
      const cut =
        padding ??
        evenPadding(size.map((side, i) => Math.max(side + extra[i]! - stride[i]!, 0) + 1));
      const crop = cut.map((amount, i) => amount - (i % 2) * extra[i >> 1]!) as Padding;
      return biased(call, convTranspose(image, kernel, stride, crop));
    }),
  MaxPool(call) {
    call.attributes.ignore(/^storage_order$/);
    return pooled(call, 'maxPool', false);
  },
  AveragePool: (call) =>
    pooled(call, 'averagePool', call.attributes.get('count_include_pad', 0) === 1),
};
