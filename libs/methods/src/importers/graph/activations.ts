import { add, clip, divide, each, map, multiply, reduce, subtract } from './arithmetic.ts';
import { combined, scalar, sizeOf, type Constant } from './arrays.ts';
import type { Ending, Value } from './graph.ts';
import { inOrder } from './layout.ts';
import { shapeOf } from './views.ts';

export const relu = (x: Value): Value => clip(x, 0);

export function leakyRelu(x: Value, slopes: Constant | number): Value {
  const array = typeof slopes === 'number' ? scalar(slopes) : slopes;
  const slope = array.values[0]!;
  // oneDNN's kernel takes no other slopes.
  if (array.values.length === 1 && slope >= 0 && slope <= 1)
    return each(x, { kind: 'leakyRelu', slope });
  return add(
    multiply(
      relu(x),
      combined([array], (a) => 1 - a),
    ),
    multiply(x, array),
  );
}

export const elu = (x: Value, alpha: number): Value =>
  alpha === 1 ? map(x, 'elu') : add(multiply(map(x, 'elu'), alpha), multiply(relu(x), 1 - alpha));

export const selu = (x: Value, alpha = 1.6732632423543772, gain = 1.0507009873554805): Value =>
  multiply(elu(x, alpha), gain);

export function gelu(x: Value, approximate: boolean): Value {
  const odd = approximate
    ? map(multiply(add(x, multiply(x, map(x, 'square'), 0.044715)), Math.sqrt(2 / Math.PI)), 'tanh')
    : map(multiply(x, Math.SQRT1_2), 'erf');
  return multiply(x, multiply(add(odd, 1), 0.5));
}

export const hardSigmoid = (x: Value, slope: number, offset = 0.5): Value =>
  clip(add(multiply(x, slope), offset), 0, 1);

export const hardSwish = (x: Value): Value => multiply(x, hardSigmoid(x, 1 / 6));

export const swish = (x: Value): Value => multiply(x, sigmoid(x));

export const mish = (x: Value): Value => multiply(x, map(map(x, 'softplus'), 'tanh'));

export const softsign = (x: Value): Value => divide(x, add(map(x, 'abs'), 1));

/** Notes where probabilities came from, in case they prove to be the model's output. */
export function ending(result: Value, origin: Ending | undefined): Value {
  if (origin) result.graph.endings.set(result.layer, origin);
  return result;
}

export const sigmoid = (x: Value): Value =>
  ending(each(x, { kind: 'sigmoid' }), { kind: 'sigmoid', logits: x });

export function log(x: Value): Value {
  const origin = x.graph.endings.get(x.layer);
  return ending(map(x, 'log'), origin?.kind === 'softmax' ? origin : undefined);
}

export const softmax = (value: Value, over: number[], logarithm = false): Value =>
  inOrder(value, value.order, (x) => {
    const axes = over.map((axis) => value.order.indexOf(axis));
    const shifted = subtract(x, reduce(x, 'max', axes));
    const powers = map(shifted, 'exp');
    const total = reduce(powers, 'sum', axes);
    const result = logarithm ? subtract(shifted, map(total, 'log')) : divide(powers, total);
    const shape = shapeOf(x);
    const classes = sizeOf(axes.map((axis) => shape[axis]!));
    const isOverClasses = classes === sizeOf(shape) || (shape.length === 3 && axes.join() === '2');
    return ending(result, isOverClasses ? { kind: 'softmax', logits: x } : undefined);
  });
