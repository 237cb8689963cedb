import { isList, type Signature } from '../native/signatures.ts';

export type Attributes = Record<string, unknown>;

export interface Constant {
  dtype: number;
  shape: number[];
  values: ArrayBufferView;
}

const encodeShape = (shape: number[]): object => ({ dimensions: shape.map((size) => ({ size })) });

const ENCODERS: Record<string, (value: never) => object> = {
  string: (text: string) => ({ text }),
  int: (int: number) => ({ int }),
  float: (float: number) => ({ float }),
  bool: (bool: boolean) => ({ bool }),
  type: (type: number) => ({ type }),
  shape: (shape: number[]) => ({ shape: encodeShape(shape) }),
  func: (name: string) => ({ function: { name } }),
  'list(int)': (ints: number[]) => ({ list: { ints } }),
  'list(float)': (floats: number[]) => ({ list: { floats } }),
  'list(type)': (types: number[]) => ({ list: { types } }),
  tensor: ({ dtype, shape, values }: Constant) => ({
    tensor: {
      dtype,
      shape: encodeShape(shape),
      content: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    },
  }),
};

/** A node must state the types and counts that eager execution works out from the inputs. */
export function inferAttributes({ inputs }: Signature, dtypes: number[]): Attributes {
  const attributes: Attributes = {};
  let next = 0;
  for (const input of inputs) {
    const count = isList(input) ? dtypes.length - inputs.length + 1 : 1;
    if (input.typeAttribute) attributes[input.typeAttribute] = dtypes[next];
    if (input.countAttribute) attributes[input.countAttribute] = count;
    if (input.typeListAttribute) {
      attributes[input.typeListAttribute] = dtypes.slice(next, next + count);
    }
    next += count;
  }
  return attributes;
}

export function encodeAttributes(signature: Signature, attributes: Attributes): Attributes {
  const encoded: Attributes = {};
  for (const [name, value] of Object.entries(attributes)) {
    // Flags for the compiler start with an underscore and are in no signature.
    const type = name.startsWith('_')
      ? 'bool'
      : signature.attributes.find((attribute) => attribute.name === name)?.type;
    // Some tfjs kernels pass attributes that their op lacks. Eager execution ignores those too.
    if (type === undefined) continue;
    const encode = ENCODERS[type];
    if (!encode) throw new Error(`Cannot trace ${signature.name}: its ${name} has type ${type}.`);
    encoded[name] = encode(value as never);
  }
  return encoded;
}
