import { quote } from '@credence/contracts';

import { bufferOf, type Neighbours } from '../files.ts';
import { checkShape, sizeOf, type Constant } from '../graph/arrays.ts';
import { Attributes, refuse } from '../refusals.ts';
import { entryOf, type Attribute, type Tensor } from './protocol.ts';

/** ONNX's codes for element types. */
const [FLOAT, FLOAT16, DOUBLE] = [1, 10, 11];
export const BOOLEAN = 9;
const ARRAYS = new Map<
  number,
  { new (buffer: ArrayBuffer): ArrayLike<number | bigint>; BYTES_PER_ELEMENT: number }
>([
  [FLOAT, Float32Array],
  [2, Uint8Array],
  [3, Int8Array],
  [5, Int16Array],
  [6, Int32Array],
  [7, BigInt64Array],
  [BOOLEAN, Uint8Array],
  [FLOAT16, Float16Array],
  [DOUBLE, Float64Array],
]);

export const isFloatType = (type: number): boolean => [FLOAT, FLOAT16, DOUBLE].includes(type);

/** Integers of 8 to 64 bits, signed or not. */
export const isWholeType = (type: number): boolean =>
  [2, 3, 4, 5, 6, 7, 12, 13, BOOLEAN].includes(type);

export function constantOf(tensor: Tensor, neighbours: Neighbours): Constant {
  const { name, type, external } = tensor;
  const shape = tensor.shape.map(Number);
  checkShape(shape);
  const Typed =
    ARRAYS.get(type) ?? refuse(`${quote(name)} has element type ${type}, which is not supported`);
  const length = sizeOf(shape) * Typed.BYTES_PER_ELEMENT;
  const location = entryOf(external, 'location');
  const start = Number(entryOf(external, 'offset') ?? 0);
  const raw =
    location === undefined ? tensor.raw : neighbours(location).subarray(start, start + length);
  const listed =
    type === FLOAT16
      ? new Float16Array(Uint16Array.from(tensor.ints).buffer)
      : [tensor.floats, tensor.doubles, tensor.longs, tensor.ints].flat();
  const numbers: ArrayLike<unknown> =
    raw.length === length && length > 0 ? new Typed(bufferOf(raw)) : listed;
  if (numbers.length !== sizeOf(shape)) refuse(`the weights ${quote(name)} are cut short`);
  if (numbers instanceof Float32Array) return { shape, values: numbers };
  return {
    shape,
    values: isFloatType(type)
      ? new Float32Array(numbers as ArrayLike<number>)
      : Float64Array.from(numbers, Number),
  };
}

export function attributesOf(attributes: Attribute[], neighbours: Neighbours): Attributes {
  const valueOf = (attribute: Attribute): unknown => {
    if (attribute.type === 4) return constantOf(attribute.tensor, neighbours);
    const { float, int, text, floats, ints } = attribute;
    return { 1: float, 2: Number(int), 3: text, 6: floats, 7: ints.map(Number) }[attribute.type];
  };
  return new Attributes(attributes.map((attribute) => [attribute.name, valueOf(attribute)]));
}
