import { LIMITS, pastLimit } from '@credence/contracts';

import { refuse } from '../refusals.ts';

/** An array that depends on no input. Whole numbers, such as shapes, are doubles, which hold them exactly. */
export interface Constant {
  shape: number[];
  values: Float32Array | Float64Array;
}

export const sizeOf = (shape: number[]): number => shape.reduce((size, each) => size * each, 1);

/** Lists of places take far more memory than weights do. */
const LONGEST_AXIS = 2 ** 22;

export const range = (length: number, start = 0, step = 1): number[] => {
  if (length > LONGEST_AXIS) throw pastLimit('An axis of the model', LONGEST_AXIS, 'values');
  return Array.from({ length }, (_, i) => start + i * step);
};

export const isSame = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((each, i) => each === b[i]);

export const show = (shape: number[]): string => `[${shape.join(', ')}]`;

export function checkWeights(count: number): void {
  if (count > LIMITS.weights) throw pastLimit('The model', LIMITS.weights, 'weights');
}

export function checkShape(shape: number[]): void {
  if (!shape.every((side) => Number.isInteger(side) && side >= 0))
    refuse(`${show(shape)} is not a shape`);
  checkWeights(sizeOf(shape));
}

export const isWhole = ({ values }: Constant): boolean => values instanceof Float64Array;

export function filled(shape: number[], value = 0, whole = false): Constant {
  checkShape(shape);
  const values = new (whole ? Float64Array : Float32Array)(sizeOf(shape));
  return { shape, values: value === 0 ? values : values.fill(value) };
}

export const scalar = (value: number): Constant => filled([], value);

export const stridesOf = (shape: number[]): number[] =>
  shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));

/** The array whose element [i, j, ...] lies at `offsets[0][i] + offsets[1][j] + ...` in the source. */
function gathered(source: Constant, offsets: number[][]): Constant {
  const result = filled(
    offsets.map(({ length }) => length),
    0,
    isWhole(source),
  );
  const [from, to] = [source.values, result.values];
  const last = offsets.at(-1) ?? [0];
  let next = 0;
  const walk = (axis: number, start: number): void => {
    if (axis < offsets.length - 1)
      for (const offset of offsets[axis]!) walk(axis + 1, start + offset);
    else for (let i = 0; i < last.length; i++) to[next++] = from[start + last[i]!]!;
  };
  walk(0, 0);
  return result;
}

const offsetsOf = (shape: number[]): number[][] =>
  stridesOf(shape).map((stride, axis) => range(shape[axis]!, 0, stride));

export function transposed(array: Constant, order: number[]): Constant {
  if (
    !isSame(
      order.toSorted((a, b) => a - b),
      range(array.shape.length),
    )
  )
    refuse(`weights of shape ${show(array.shape)} do not have ${order.length} axes`);
  const offsets = offsetsOf(array.shape);
  return gathered(
    array,
    order.map((axis) => offsets[axis]!),
  );
}

export function taken(array: Constant, axis: number, indices: number[]): Constant {
  const offsets = offsetsOf(array.shape);
  const chosen = indices.map((i) => offsets[axis]![i] ?? refuse(`index ${i} is out of range`));
  return gathered(array, offsets.with(axis, chosen));
}

/** With leading axes of size 1. */
export const ofRank = (shape: number[], rank: number): number[] => [
  ...range(Math.max(rank - shape.length, 0), 1, 0),
  ...shape,
];

/** A new shape, in which a side of -1 takes what the others leave of the old one. */
export function withRest(shape: number[], old: number[]): number[] {
  const rest = sizeOf(old) / sizeOf(shape.filter((side) => side !== -1));
  return shape.map((side) => (side === -1 ? rest : side));
}

export function broadcastShape(shapes: number[][]): number[] {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return shapes
    .map((shape) => ofRank(shape, rank))
    .reduce((a, b) =>
      a.map((side, i) => {
        if (side === 1) return b[i]!;
        return b[i] === 1 || b[i] === side
          ? side
          : refuse(`the shapes ${shapes.map(show).join(' and ')} do not fit`);
      }),
    );
}

export function expanded(array: Constant, shape: number[]): Constant {
  if (isSame(array.shape, shape)) return array;
  const offsets = offsetsOf(ofRank(array.shape, shape.length));
  return gathered(
    array,
    offsets.map((each, axis) => (each.length === 1 ? range(shape[axis]!, 0, 0) : each)),
  );
}

/** Applies `fn` to each place of some arrays, after broadcasting. The result has the last one's type. */
export function combined(
  arrays: Constant[],
  fn: (a: number, b: number, c: number) => number,
): Constant {
  const result = filled(
    broadcastShape(arrays.map(({ shape }) => shape)),
    0,
    isWhole(arrays.at(-1)!),
  );
  const [a, b = a, c = a] = arrays.map((array) => expanded(array, result.shape).values);
  for (let i = 0; i < result.values.length; i++) result.values[i] = fn(a![i]!, b![i]!, c![i]!);
  return result;
}
