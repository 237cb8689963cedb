import { refuse } from '../refusals.ts';
import { broadcastShape, isSame, range, show, sizeOf } from './arrays.ts';
import type { Run, Value } from './graph.ts';

export const lengthOf = (runs: Run[]): number => sizeOf(runs.map(({ size }) => size));

export const shapeOf = ({ axes }: Value): number[] => axes.map(lengthOf);

/** Where each place of an axis lies in the stored row. */
export const offsetsOf = (runs: Run[]): number[] =>
  range(lengthOf(runs)).map((place) =>
    runs.reduceRight((offset, { size, stride }) => {
      const index = place % size;
      place = (place - index) / size;
      return offset + index * stride;
    }, 0),
  );

export const inverse = (order: number[]): number[] => order.map((_, axis) => order.indexOf(axis));

export function permute(value: Value, order: number[]): Value {
  if (
    !isSame(
      order.toSorted((a, b) => a - b),
      range(value.axes.length),
    )
  )
    refuse(`it needs rows with ${order.length} axes, and gets ${show(shapeOf(value))}`);
  return {
    ...value,
    axes: order.map((axis) => value.axes[axis]!),
    order: value.order.map((axis) => order.indexOf(axis)),
  };
}

/** The whole view in as few runs as can be. */
export function runsOf({ axes }: Value): Run[] {
  const runs: Run[] = [];
  for (const { size, stride } of axes.flat()) {
    const outer = runs.at(-1)?.stride === size * stride ? runs.pop()!.size : 1;
    runs.push({ size: outer * size, stride });
  }
  return runs;
}

/** The view in another shape, or undefined if that shape cuts across its runs. */
export function regroup(value: Value, shape: number[]): Value | undefined {
  if (
    sizeOf(shape) !== sizeOf(shapeOf(value)) ||
    !shape.every((side) => Number.isInteger(side) && side > 0)
  )
    refuse(`rows of shape ${show(shapeOf(value))} cannot take the shape ${show(shape)}`);
  const runs = runsOf(value);
  const axes: Run[][] = [];
  for (let left of shape) {
    const axis: Run[] = [];
    while (left > 1) {
      const { size, stride } = runs.shift()!;
      const used = Math.min(size, left);
      if (size % used !== 0 || left % used !== 0) return undefined;
      axis.push({ size: used, stride: (stride * size) / used });
      if (used < size) runs.unshift({ size: size / used, stride });
      left /= used;
    }
    axes.push(axis);
  }
  const [last, ...others] = axes.at(-1) ?? [];
  const endsInChannels =
    last?.stride === 1 && last.size === value.stored.at(-1) && others.length === 0;
  const turned = shape.length === 3 && value.graph.channelsFirst && !endsInChannels;
  return {
    ...value,
    axes,
    order: turned ? [1, 2, 0] : range(shape.length),
    label: value.graph.label,
  };
}

/** Repeats each axis as a whole, or else each of its places. */
export function repeat(value: Value, counts: number[], what: 'axes' | 'places'): Value {
  if (counts.length !== value.axes.length)
    refuse(`it cannot repeat rows of shape ${show(shapeOf(value))}`);
  const axes = value.axes.map((runs, i) => {
    const copies = counts[i] === 1 ? [] : [{ size: counts[i]!, stride: 0 }];
    return what === 'axes' ? [...copies, ...runs] : [...runs, ...copies];
  });
  return { ...value, axes, label: value.graph.label };
}

/** Leaves to broadcasting the axes that only repeat one value, where that gives the same shape. */
export function unrepeated(values: Value[]): Value[] {
  const narrow = values.map((value) => ({
    ...value,
    axes: value.axes.map((runs) => (runs.every(({ stride }) => stride === 0) ? [] : runs)),
  }));
  const [before, after] = [values, narrow].map((each) => broadcastShape(each.map(shapeOf)));
  return isSame(before!, after!) ? narrow : values;
}
