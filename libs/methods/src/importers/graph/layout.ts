// Turns views into layers. Those of images hold no height or width, where that can be helped.
import { filled, isSame, range, sizeOf } from './arrays.ts';
import type { Value } from './graph.ts';
import { inverse, offsetsOf, permute, regroup, runsOf, shapeOf } from './views.ts';

/** The same row, stored just as it is seen. */
export function lay(value: Value): Value {
  const shape = value.axes.length > 0 ? shapeOf(value) : [1];
  const runs = runsOf(value);
  if (runs.length <= 1 && runs[0]?.stride !== 0) return restored(value, shape);
  return (
    (shape.length === 3 && value.stored.length === 3 && asPixels(value)) ||
    restored(reordered(value), shape)
  );
}

export const reshape = (value: Value, shape: number[]): Value =>
  regroup(value, shape) ?? regroup(lay(value), shape)!;

/** Runs `fn` on the row stored with its axes in this order, and turns the result back. */
export function inOrder(value: Value, order: number[], fn: (laid: Value) => Value): Value {
  const result = fn(lay(permute(value, order)));
  return order.length > 0 ? permute(result, inverse(order)) : reshape(result, []);
}

export const endingIn = ({ order }: Value, axis: number): number[] => [
  ...order.filter((each) => each !== axis),
  axis,
];

/** The layer's own output in another shape. */
export function restored({ graph, layer: input, stored, label }: Value, shape: number[]): Value {
  if (isSame(shape, stored)) return graph.valueOf(input, shape);
  const layer =
    shape.length === 1
      ? ({ kind: 'flatten', input } as const)
      : ({ kind: 'reshape', input, shape } as const);
  return graph.add(layer, shape, {}, label);
}

/** These places on the last axis of the layer's own output. */
export function picked({ graph, layer: input, stored, label }: Value, indices: number[]): Value {
  const channels = stored.at(-1)!;
  const copies = indices.length / channels;
  const shape = [...stored.slice(0, -1), indices.length];
  if (!Number.isInteger(copies) || indices.some((index, i) => index !== i % channels))
    return graph.add({ kind: 'pick', input, indices }, shape, {}, label);
  if (copies === 1) return graph.valueOf(input, shape);
  return graph.add({ kind: 'concat', sources: range(copies).map(() => input) }, shape, {}, label);
}

/** A view that shuffles an image's channels, or trades them with square blocks of pixels. */
function asPixels(value: Value): Value | undefined {
  const { graph, label } = value;
  const [height, width, channels] = value.stored as [number, number, number];
  const [rows, columns, depth] = value.axes.map(offsetsOf) as [number[], number[], number[]];
  const shape = shapeOf(value);
  const size = Math.max(rows.length / height, height / rows.length);
  if (!Number.isInteger(size) || rows.length * width !== columns.length * height) return undefined;
  const [block, step] = rows.length >= height ? [size, 1] : [1, size];
  const isRegular = (offsets: number[], stride: number): boolean =>
    offsets.every(
      (offset, i) => offset === Math.floor(i / block) * step * stride + offsets[i % block]!,
    );
  if (!isRegular(rows, width * channels) || !isRegular(columns, channels)) return undefined;

  if (step === 1) {
    const indices = rows
      .slice(0, size)
      .flatMap((row) =>
        columns.slice(0, size).flatMap((column) => depth.map((offset) => row + column + offset)),
      );
    if (indices.some((index) => index >= channels)) return undefined;
    const deep = picked(value, indices);
    return size === 1
      ? deep
      : graph.add({ kind: 'depthToSpace', input: deep.layer, size }, shape, {}, label);
  }
  const units = depth.length;
  const kernel = filled([size, size, channels, units]);
  for (const [unit, offset] of depth.entries()) {
    const [row, inRow] = [Math.floor(offset / (width * channels)), offset % (width * channels)];
    if (row >= size || inRow >= size * channels) return undefined;
    kernel.values[(row * size * channels + inRow) * units + unit] = 1;
  }
  const window = { size, stride: size, padding: [0, 0, 0, 0] as [0, 0, 0, 0] };
  return graph.add(
    { kind: 'conv', input: value.layer, ...window, inputs: channels, units },
    shape,
    { kernel },
    label,
  );
}

/** Any view at all, with an axis for each of its runs. */
function reordered(value: Value): Value {
  const { graph, label } = value;
  const runs = runsOf(value);
  const stored = runs.toSorted((a, b) => b.stride - a.stride);
  const sizesOf = (some: typeof runs): number[] =>
    some.map(({ size, stride }) => (stride ? size : 1));
  const input = restored(value, sizesOf(stored)).layer;
  const order = runs.map((run) => stored.indexOf(run));
  const turned = graph.add({ kind: 'transpose', input, order }, sizesOf(runs), {}, label);
  const full = runs.map(({ size }) => size);
  if (sizeOf(full) === sizeOf(turned.stored)) return { ...turned, label };
  const shape = runs.map(({ size, stride }) => (stride ? 1 : size));
  const ones = graph.parameter(filled(shape, 1));
  return graph.add({ kind: 'multiply', sources: [turned.layer, ones.layer] }, full);
}
