import { refuse } from '../refusals.ts';
import { isSame } from './arrays.ts';
import type { Padding, Value } from './graph.ts';
import { imageOf } from './images.ts';

/** Each list is height then width. */
export interface Window {
  size: number[];
  stride: number[];
  dilation?: number[];
  /** Without it, TensorFlow's "same". */
  padding?: Padding;
}

export const sides = ([height, width]: number[]): number | [number, number] =>
  height === width ? height! : [height!, width!];

/** What keeps an image's size at a stride of 1. An odd pixel goes after. */
export const evenPadding = (spans: number[]): Padding =>
  spans.flatMap((span) => [Math.floor((span - 1) / 2), Math.ceil((span - 1) / 2)]) as Padding;

export const spansOf = ({ size, dilation = [1, 1] }: Pick<Window, 'size' | 'dilation'>): number[] =>
  size.map((side, axis) => (side - 1) * dilation[axis]! + 1);

interface Frame {
  settings: { size: ReturnType<typeof sides>; stride: ReturnType<typeof sides>; padding?: Padding };
  shape: number[];
}

/** A window as a layer states it, and the height and width of its result. */
export function frame(image: number[], window: Window): Frame {
  const { size, stride, padding } = window;
  const spans = spansOf(window);
  const [dilates, strides] = [!isSame(spans, size), !isSame(stride, [1, 1])];
  if (size.length !== 2 || stride.length !== 2) refuse('its window is not two-dimensional');
  if (dilates && strides) refuse('it has both a stride and a dilation');
  if (padding?.some((amount) => amount < 0)) refuse('its padding is negative');
  const shape = spans.map((span, axis) => {
    const room = padding ? padding[2 * axis]! + padding[2 * axis + 1]! - span : -1;
    return Math.floor((image[axis]! + room) / stride[axis]!) + 1;
  });
  const even = evenPadding(spans);
  const isPlain = !dilates && (!padding || (!strides && isSame(padding, even)));
  return {
    settings: {
      size: sides(size),
      stride: sides(stride),
      ...(!isPlain && { padding: padding ?? even }),
    },
    shape,
  };
}

export function pool(value: Value, kind: 'maxPool' | 'averagePool', window: Window): Value {
  const { graph, layer: input, stored } = imageOf(value);
  const { settings, shape } = frame(stored, window);
  if (settings.size === 1 && settings.stride === 1 && !settings.padding) return value;
  return graph.add({ kind, input, ...settings }, [...shape, stored[2]!]);
}
