import {
  elu,
  ending,
  gelu,
  hardSigmoid,
  hardSwish,
  leakyRelu,
  log,
  mish,
  relu,
  selu,
  sigmoid,
  softmax,
  softsign,
} from '../graph/activations.ts';
import {
  add,
  clip,
  divide,
  each,
  isValue,
  map,
  maximum,
  minimum,
  multiply,
  power,
  subtract,
} from '../graph/arithmetic.ts';
import {
  broadcastShape,
  combined,
  isSame,
  range,
  transposed,
  type Constant,
} from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { concat } from '../graph/pieces.ts';
import { dense } from '../graph/products.ts';
import { select } from '../graph/select.ts';
import { repeat } from '../graph/views.ts';
import { refuse } from '../refusals.ts';
import { mixesRows, type Call, type Operators } from './call.ts';
import { reshaped } from './shapes.ts';
import { isFloatType } from './tensors.ts';

function softmaxOf(call: Call, logarithm: boolean): Value {
  const isOld = call.opset < 13;
  const axis = call.rowAxis(call.attributes.get('axis', isOld ? 1 : -1));
  return softmax(call.x, isOld ? range(call.x.axes.length - axis, axis) : [axis], logarithm);
}

function numberAt(call: Call, position: number, attribute?: string): number | undefined {
  const list = call.list(position, attribute);
  return list && list.length !== 1
    ? refuse(`its input ${position + 1} must be one number`)
    : list?.[0];
}

/** Whether these are 1 - p and p, which is how scikit-learn gives two classes. */
function isComplement([other, p, ...rest]: Value[]): boolean {
  const { steps } = other!.graph;
  const [last, first] = [steps.get(other!.layer), steps.get(String(Number(other!.layer) - 1))];
  const is = (step: typeof last, input: string | undefined, weights: number[]): boolean =>
    step?.layer.kind === 'affine' &&
    step.layer.input === input &&
    isSame(
      Object.values(step.weights).flatMap(({ values }) => [...values]),
      weights,
    );
  return rest.length === 0 && is(first, p?.layer, [-1, 0]) && is(last, first?.layer.name, [1, 1]);
}

export const ARITHMETIC_OPERATORS: Operators = {
  Add: ({ operands }) => add(...operands),
  Sum: ({ operands }) => add(...operands),
  Mean: ({ operands }) => divide(add(...operands), operands.length),
  Mul: ({ operands }) => multiply(...operands),
  Sub: ({ operands: [a, b] }) => subtract(a!, b!),
  Div: ({ operands: [a, b] }) => divide(a!, b!),
  Max: ({ operands }) => maximum(...operands),
  Min: ({ operands }) => minimum(...operands),
  Greater: ({ operands: [a, b] }) => relu(map(subtract(a!, b!), 'sign')),
  Less: ({ operands: [a, b] }) => relu(map(subtract(b!, a!), 'sign')),
  Where: ({ x, operands }) => select(x, operands.slice(1)),
  Pow: (call) => power(call.x, numberAt(call, 1)!),
  Neg: ({ x }) => multiply(x, -1),
  Abs: ({ x }) => map(x, 'abs'),
  Erf: ({ x }) => map(x, 'erf'),
  Exp: ({ x }) => map(x, 'exp'),
  Log: ({ x }) => log(x),
  Reciprocal: ({ x }) => map(x, 'reciprocal'),
  Sqrt: ({ x }) => map(x, 'sqrt'),

  Clip: (call) => clip(call.x, numberAt(call, 1, 'min'), numberAt(call, 2, 'max')),
  Elu: ({ x, attributes }) => elu(x, attributes.get('alpha', 1)),
  Gelu: ({ x, attributes }) => gelu(x, attributes.oneOf('approximate', 'none', 'tanh') === 'tanh'),
  HardSigmoid: ({ x, attributes }) =>
    hardSigmoid(x, attributes.get('alpha', 0.2), attributes.get('beta', 0.5)),
  HardSwish: ({ x }) => hardSwish(x),
  LeakyRelu: ({ x, attributes }) => leakyRelu(x, attributes.get('alpha', 0.01)),
  LogSoftmax: (call) => softmaxOf(call, true),
  Mish: ({ x }) => mish(x),
  PRelu: (call) =>
    leakyRelu(call.x, call.opset < 7 ? call.byChannel(1) : call.forRows(call.constant(1))),
  Relu: ({ x }) => relu(x),
  Selu: ({ x, attributes }) => selu(x, attributes.find('alpha'), attributes.find('gamma')),
  Sigmoid: ({ x }) => sigmoid(x),
  Softmax: (call) => softmaxOf(call, false),
  Softplus: ({ x }) => map(x, 'softplus'),
  Softsign: ({ x }) => softsign(x),
  Swish: ({ x, attributes }) => multiply(x, sigmoid(multiply(x, attributes.get('alpha', 1)))),
  Tanh: ({ x }) => map(x, 'tanh'),

  MatMul(call) {
    const kernel = call.constant(1);
    if (kernel.shape.length !== 1) return dense(call.x, kernel);
    return reshaped(
      call,
      dense(call.x, { ...kernel, shape: [...kernel.shape, 1] }),
      call.shape().slice(0, -1),
    );
  },
  Gemm(call) {
    const { attributes } = call;
    attributes.oneOf('transA', 0);
    attributes.ignore(/^broadcast$/);
    const [alpha, beta] = [attributes.get('alpha', 1), attributes.get('beta', 1)];
    const kernel = attributes.get('transB', 0)
      ? transposed(call.constant(1), [1, 0])
      : call.constant(1);
    const product = multiply(dense(call.x, kernel), alpha);
    if (!call.inputs[2]) return product;
    return add(
      product,
      combined([call.forRows(call.constant(2))], (a) => a * beta),
    );
  },
  Concat(call) {
    const parts = call.inputs.filter(
      (item) => item && ('graph' in item || item.values.length > 0),
    ) as Value[];
    if (!parts.every(isValue)) refuse('it joins a constant to each row');
    const joined = concat(parts, call.rowAxis(call.attributes.get('axis')));
    return ending(
      joined,
      isComplement(parts) ? joined.graph.endings.get(parts[1]!.layer) : undefined,
    );
  },
  Expand(call) {
    const from = call.shape();
    const counts = broadcastShape([from, call.list(1)!]).map((side, axis) => side / from[axis]!);
    return counts[0] === 1 ? repeat(call.x, counts.slice(1), 'axes') : mixesRows();
  },
  Tile(call) {
    const [rows, ...counts] = call.list(1)!;
    return rows === 1 ? repeat(call.x, counts, 'axes') : mixesRows();
  },
  Dropout(call) {
    call.attributes.ignore(/^(seed|is_test)$/);
    if (numberAt(call, 2)) refuse('it was exported in training mode. Call model.eval() first');
    return each(call.x, { kind: 'dropout', rate: numberAt(call, 1, 'ratio') ?? 0.5 });
  },
  // Everything is computed in 32-bit floats.
  Cast({ x, attributes }) {
    attributes.ignore(/^(saturate|round_mode)$/);
    return isFloatType(attributes.get('to'))
      ? x
      : refuse('it rounds to whole numbers, which has no gradient');
  },
  'ai.onnx.ml.Scaler'({ x, attributes }) {
    const [offset, scale] = ['offset', 'scale'].map((name): Constant => {
      const values = Float32Array.from(attributes.get<number[]>(name));
      return { shape: [values.length], values };
    });
    return multiply(subtract(x, offset!), scale!);
  },
  'ai.onnx.ml.ZipMap'({ x, attributes }) {
    attributes.ignore(/^classlabels_/);
    return x;
  },
};
