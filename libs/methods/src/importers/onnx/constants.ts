import {
  broadcastShape,
  combined,
  expanded,
  filled,
  isWhole,
  range,
  sizeOf,
  type Constant,
} from '../graph/arrays.ts';
import { refuse } from '../refusals.ts';
import type { Call, Operators } from './call.ts';
import { BOOLEAN, isFloatType, isWholeType } from './tensors.ts';

const wholes = (values: number[], shape = [values.length]): Constant => ({
  shape,
  values: Float64Array.from(values),
});

const constantsOf = (call: Call): Constant[] => call.inputs.map((_, i) => call.constant(i));

const mapping =
  (fn: (a: number, b: number, c: number) => number) =>
  (call: Call): Constant =>
    combined(constantsOf(call), fn);

const reducing =
  (fn: (a: number, b: number) => number) =>
  (call: Call): Constant =>
    constantsOf(call).reduce((a, b) => combined([a, b], fn));

function cast({ shape, values }: Constant, whole: boolean): Constant {
  if (whole) return { shape, values: Float64Array.from(values, Math.trunc) };
  return { shape, values: values instanceof Float32Array ? values : Float32Array.from(values) };
}

/** What is worked out while importing, when no input depends on the model's: mostly shapes. */
export const CONSTANT_OPERATORS: Operators = {
  Constant({ attributes }) {
    const [ints, floats] = ['int', 'float'].map(
      (type) =>
        attributes.find<number>(`value_${type}`) ?? attributes.find<number[]>(`value_${type}s`),
    );
    const given = ints ?? floats;
    if (given === undefined) return attributes.get<Constant>('value');
    const array = Array.isArray(given) ? wholes(given) : wholes([given], []);
    return cast(array, ints !== undefined);
  },
  ConstantOfShape(call) {
    const value = call.attributes.get<Constant>('value', filled([1]));
    return filled(call.list(0)!, value.values[0], isWhole(value));
  },
  Range(call) {
    const [start, end, step] = constantsOf(call).map(({ values }) => values[0]) as [
      number,
      number,
      number,
    ];
    return cast(
      wholes(range(Math.max(Math.ceil((end - start) / step), 0), start, step)),
      isWhole(call.constant(0)),
    );
  },
  Shape: (call) =>
    wholes(call.exactShape().slice(call.attributes.find('start'), call.attributes.find('end'))),
  Size: (call) => wholes([sizeOf(call.shape())], []),
  Cast(call) {
    call.attributes.ignore(/^(saturate|round_mode)$/);
    const to = call.attributes.get('to');
    if (!isFloatType(to) && !isWholeType(to)) refuse(`element type ${to} is not supported`);
    const given = call.constant(0);
    return cast(
      to === BOOLEAN ? combined([given], (a) => Number(a !== 0)) : given,
      isWholeType(to),
    );
  },
  CastLike(call) {
    const like = call.item(1);
    return cast(call.constant(0), 'values' in like && isWhole(like));
  },
  Expand: (call) => expanded(call.constant(0), broadcastShape([call.shape(), call.list(1)!])),
  Concat(call) {
    const parts = constantsOf(call);
    const axis = call.axis(call.attributes.get('axis'));
    const length = parts.reduce((sum, { shape }) => sum + shape[axis]!, 0);
    const result = filled(call.shape().with(axis, length), 0, isWhole(parts[0]!));
    let next = 0;
    for (const outer of range(sizeOf(call.shape().slice(0, axis))))
      for (const { shape, values } of parts) {
        const width = sizeOf(shape.slice(axis));
        result.values.set(values.subarray(outer * width, (outer + 1) * width), next);
        next += width;
      }
    return result;
  },
  ReduceProd(call) {
    call.attributes.ignore(/^(axes|noop_with_empty_axes)$/);
    if (call.shape().length !== 1 || !isWhole(call.constant(0)))
      refuse('it is supported only on a shape');
    return wholes([sizeOf(call.list(0)!)], call.attributes.get('keepdims', 1) ? [1] : []);
  },
  Div: (call) =>
    combined(
      constantsOf(call),
      isWhole(call.constant(0)) ? (a, b) => Math.trunc(a / b) : (a, b) => a / b,
    ),
  Mod: (call) =>
    combined(
      constantsOf(call),
      call.attributes.get('fmod', 0) ? (a, b) => a % b : (a, b) => ((a % b) + b) % b,
    ),
  Pow: (call) => combined(constantsOf(call).toReversed(), (exponent, base) => base ** exponent),
  Add: mapping((a, b) => a + b),
  Sub: mapping((a, b) => a - b),
  Mul: mapping((a, b) => a * b),
  Max: reducing(Math.max),
  Min: reducing(Math.min),
  Neg: mapping((a) => -a),
  Abs: mapping(Math.abs),
  Exp: mapping(Math.exp),
  Sqrt: mapping(Math.sqrt),
  Reciprocal: mapping((a) => 1 / a),
  Floor: mapping(Math.floor),
  Ceil: mapping(Math.ceil),
  Not: mapping((a) => Number(!a)),
  Equal: mapping((a, b) => Number(a === b)),
  Less: mapping((a, b) => Number(a < b)),
  Greater: mapping((a, b) => Number(a > b)),
  Where: mapping((condition, a, b) => (condition ? a : b)),
};
