import { refuse } from '../refusals.ts';
import {
  broadcastShape,
  combined,
  expanded,
  filled,
  isSame,
  ofRank,
  scalar,
  show,
  sizeOf,
  transposed,
  type Constant,
} from './arrays.ts';
import type { LayerOf, Step, Unnamed, Value } from './graph.ts';
import { inOrder, lay } from './layout.ts';
import { permute, shapeOf, unrepeated } from './views.ts';

/** A constant is broadcast against one row. */
export type Operand = Value | Constant | number;

export const isValue = (operand: Operand): operand is Value =>
  typeof operand === 'object' && 'graph' in operand;

const constantOf = (operand: Constant | number): Constant =>
  typeof operand === 'number' ? scalar(operand) : operand;

type Inputless<T = Unnamed> = T extends { input: string } ? Omit<T, 'input'> : never;

/** Adds a layer that treats all places alike, and so keeps the view. */
export function each(value: Value, layer: Inputless, weights?: Step['weights']): Value {
  const added = value.graph.add({ ...layer, input: value.layer }, value.stored, weights);
  return { ...value, layer: added.layer };
}

export const map = (value: Value, by: LayerOf<'map'>['by']): Value =>
  each(value, { kind: 'map', by });

/** Stores values with their axes in one order, for `join` to make a layer of them. */
export function aligned(operands: Value[], join: (laid: Value[], order: number[]) => Value): Value {
  const { axes } = operands[0]!;
  if (operands.some((value) => value.axes.length !== axes.length))
    refuse(
      `rows of shapes ${operands.map((value) => show(shapeOf(value))).join(' and ')} do not fit`,
    );
  const values = unrepeated(operands);
  const largest = values.reduce((a, b) => (sizeOf(shapeOf(b)) > sizeOf(shapeOf(a)) ? b : a));
  const { order } = largest;
  return inOrder(largest, order, () =>
    join(
      values.map((value) => lay(permute(value, order))),
      order,
    ),
  );
}

type Join = 'add' | 'multiply' | 'maximum';

const joinValues = (kind: Join, operands: Value[]): Value =>
  aligned(operands, (laid) =>
    laid[0]!.graph.add(
      { kind, sources: laid.map(({ layer }) => layer) },
      broadcastShape(laid.map(shapeOf)),
    ),
  );

/** A constant as it is broadcast against rows whose axes are stored in this order. */
export const storedLike = (constant: Constant, order: number[]): Constant =>
  transposed({ ...constant, shape: ofRank(constant.shape, order.length) }, order);

function joinConstant(kind: Join, value: Value, constant: Constant): Value {
  const affine = (input: Value, { values }: Constant): Value => {
    const units = input.stored.at(-1)!;
    const given = expanded({ shape: [values.length], values }, [units]);
    const [scale, offset] = kind === 'add' ? [filled([units], 1), given] : [given, filled([units])];
    return each(input, { kind: 'affine', units }, { scale, offset });
  };
  if (constant.values.length === 1)
    return kind === 'maximum' ? clip(value, constant.values[0]) : affine(value, constant);
  const turned = storedLike(constant, value.order);
  return inOrder(value, value.order, (laid) => {
    const { graph, stored } = laid;
    const joined = broadcastShape([stored, turned.shape]);
    const isByChannel = turned.values.length === turned.shape.at(-1) && isSame(joined, stored);
    if (isByChannel && kind !== 'maximum') return affine(laid, turned);
    return graph.add({ kind, sources: [laid.layer, graph.parameter(turned).layer] }, joined);
  });
}

const joining =
  (kind: Join) =>
  (...operands: Operand[]): Value => {
    const values = operands.filter(isValue);
    return operands.reduce<Value>(
      (result, operand) =>
        isValue(operand) ? result : joinConstant(kind, result, constantOf(operand)),
      values.length > 1 ? joinValues(kind, values) : values[0]!,
    );
  };

export const add = joining('add');
export const multiply = joining('multiply');
export const maximum = joining('maximum');

const negative = (x: Operand): Operand =>
  isValue(x) ? multiply(x, -1) : combined([constantOf(x)], (a) => -a);

const reciprocal = (x: Operand): Operand =>
  isValue(x) ? map(x, 'reciprocal') : combined([constantOf(x)], (a) => 1 / a);

export const subtract = (a: Operand, b: Operand): Value => add(a, negative(b));

export const divide = (a: Operand, b: Operand): Value => multiply(a, reciprocal(b));

export const minimum = (...operands: Operand[]): Value =>
  multiply(maximum(...operands.map(negative)), -1);

/** JSON has no infinity. */
const LARGEST = 3e38;

export function clip(value: Value, low = -LARGEST, high = LARGEST): Value {
  const [min, max] = [Math.max(low, -LARGEST), Math.min(high, LARGEST)];
  if (min > max) refuse('its lower bound is above its upper bound');
  return each(value, min === 0 && max === LARGEST ? { kind: 'relu' } : { kind: 'clip', min, max });
}

export function power(value: Value, exponent: number): Value {
  if (exponent === 1) return value;
  if (exponent === 2) return map(value, 'square');
  if (exponent === 3) return multiply(value, map(value, 'square'));
  if (exponent === 0.5) return map(value, 'sqrt');
  if (Number.isInteger(exponent)) refuse(`the exponent ${exponent} is not supported`);
  return map(multiply(map(value, 'log'), exponent), 'exp');
}

/** The axes stay, with a size of 1. */
export const reduce = (value: Value, by: LayerOf<'reduce'>['by'], over: number[]): Value =>
  inOrder(value, value.order, ({ graph, layer: input, stored }) => {
    const axes = over.map((axis) => value.order.indexOf(axis));
    const shape = stored.map((side, axis) => (axes.includes(axis) ? 1 : side));
    return graph.add({ kind: 'reduce', input, by, axes }, shape);
  });

/** To a mean of 0 and a variance of 1 over these axes of each row. */
export function standardise(value: Value, axes: number[], epsilon: number): Value {
  const centred = subtract(value, reduce(value, 'mean', axes));
  const variance = reduce(map(centred, 'square'), 'mean', axes);
  return multiply(centred, map(add(variance, epsilon), 'rsqrt'));
}

type Statistics = Record<'scale' | 'offset' | 'mean' | 'variance', Constant>;

export function batchNorm(
  value: Value,
  { scale, offset, mean, variance }: Statistics,
  epsilon: number,
): Value {
  const gain = combined([scale, variance], (a, b) => a / Math.sqrt(b + epsilon));
  return add(
    multiply(value, gain),
    combined([offset, mean, gain], (a, b, c) => a - b * c),
  );
}
