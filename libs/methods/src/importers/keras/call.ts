import type { Operand } from '../graph/arithmetic.ts';
import type { Constant } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { refuse, type Attributes } from '../refusals.ts';

/** One use of a layer, as its converter reads it. */
export interface Call {
  /** The first input. */
  x: Value;
  /** All of them, with any numbers that an operation such as `x + 3` was given. */
  inputs: Operand[];
  config: Attributes;
  /** Must be asked for in the order in which Keras makes them. */
  weight: (name: string) => Constant;
  /** Of the Keras that wrote the file, such as `2.4.0`, `2.2.4-tf` or `tfjs-layers 4.22.0`. */
  version: string;
}

export type Converters = Record<string, (call: Call) => Value>;

/** Keras counts the batch axis, and a row has none. */
export function rowAxes({ x, config }: Call): number[] {
  const rank = x.axes.length + 1;
  return [config.get<number | number[]>('axis', -1)].flat().map((given) => {
    const axis = given < 0 ? given + rank : given;
    return axis > 0 && axis < rank ? axis - 1 : refuse(`axis ${given} is not supported`);
  });
}
