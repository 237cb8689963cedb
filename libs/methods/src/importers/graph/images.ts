// Each of these takes and gives a channels-last image.
import { refuse } from '../refusals.ts';
import { show } from './arrays.ts';
import type { LayerOf, Padding, Value } from './graph.ts';
import { lay, reshape } from './layout.ts';
import { permute, repeat, shapeOf } from './views.ts';

export const imageOf = (value: Value): Value =>
  value.axes.length === 3
    ? lay(value)
    : refuse(`it needs an image, and gets rows of shape ${show(shapeOf(value))}`);

/** A negative amount crops. */
export function pad(
  value: Value,
  padding: Padding,
  mode: 'zeros' | 'edge' | 'reflect' | 'symmetric' = 'zeros',
): Value {
  if (!padding.some(Boolean)) return value;
  if (mode === 'edge') {
    if (Math.max(...padding) > 64) refuse('it repeats an edge more than 64 times');
    const first = padding.map((amount) => Math.min(amount, 1)) as Padding;
    return pad(
      pad(value, first, 'symmetric'),
      padding.map((amount, i) => amount - first[i]!) as Padding,
      mode,
    );
  }
  const { graph, layer: input, stored } = imageOf(value);
  if (
    mode !== 'zeros' &&
    padding.some((amount, i) => amount > stored[i >> 1]! - Number(mode === 'reflect'))
  )
    refuse('it mirrors more than the whole image');
  const [top, bottom, left, right] = padding;
  const shape = [stored[0]! + top + bottom, stored[1]! + left + right, stored[2]!];
  return graph.add(
    { kind: 'pad', input, padding, ...(mode !== 'zeros' && { mirror: mode }) },
    shape,
  );
}

/** @param order Whether the channels hold a block's pixels one after another, or interleaved as in PyTorch. */
export function depthToSpace(
  value: Value,
  size: number,
  order: 'blocks' | 'interleaved' = 'blocks',
): Value {
  const [height, width, depth] = shapeOf(value) as [number, number, number];
  const channels = depth / size ** 2;
  const blocks =
    order === 'blocks'
      ? permute(reshape(value, [height, width, size, size, channels]), [0, 2, 1, 3, 4])
      : permute(reshape(value, [height, width, channels, size, size]), [0, 3, 1, 4, 2]);
  return lay(reshape(blocks, [height * size, width * size, channels]));
}

export function spaceToDepth(value: Value, size: number): Value {
  const [height, width, channels] = shapeOf(value) as [number, number, number];
  const blocks = reshape(value, [height / size, size, width / size, size, channels]);
  return lay(
    reshape(permute(blocks, [0, 2, 1, 3, 4]), [height / size, width / size, channels * size ** 2]),
  );
}

export type Resizing = Pick<
  LayerOf<'resize'>,
  'amounts' | 'relative' | 'align' | 'method' | 'skips'
>;

/** The conventions under which a whole factor only repeats each pixel. */
const REPEATING = new Set(['origin floor', 'centres halfDown', 'centres halfUp']);

export function resize(value: Value, resizing: Resizing): Value {
  const { amounts, relative, align, method } = resizing;
  const image = imageOf(value);
  const { graph, layer: input, stored } = image;
  const [factor] = amounts;
  if (
    relative &&
    factor === amounts[1] &&
    Number.isInteger(factor) &&
    factor <= 8 &&
    REPEATING.has(`${align} ${method}`)
  )
    return lay(repeat(image, [factor, factor, 1], 'places'));
  const size = amounts.map((amount, axis) =>
    relative ? Math.floor(Math.fround(stored[axis]! * amount)) : amount,
  );
  return graph.add({ kind: 'resize', input, ...resizing }, [...size, stored[2]!]);
}
