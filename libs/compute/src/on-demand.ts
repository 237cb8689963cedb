import type { FloatArray, NamedArrays } from '@credence/contracts';

import type { Executor } from './executor.ts';
import { batchRowsFor, compileInference, type Inference, type RowFunction } from './inference.ts';
import { interpret } from './networks/interpreter.ts';
import type { Model } from './networks/weights.ts';
import { toTensors } from './tensors.ts';

/** A small batch is this many times smaller, and takes hardly longer than one row would. */
const SMALLER = 64;
/** A full batch takes about as long as this many small ones. */
const BREAK_EVEN = 8;
/** Weights up to this size become constants of the graph, which spares each call the handing over of them. */
const MOST_CONSTANT = 2 ** 16;

/** For calls with one row or with thousands: compiles for small batches and for full ones, each when first needed. */
export function compileOnDemand(
  executor: Executor,
  { network, weights }: Model,
  row: number[],
  fn: RowFunction,
): Disposable & { run(inputs: FloatArray): NamedArrays } {
  const full = batchRowsFor(row);
  const bulk = batchRowsFor(row, 2 * full);
  const small = Math.ceil(full / SMALLER);
  const isSmall =
    Object.values(weights).reduce((sum, { values }) => sum + values.length, 0) <= MOST_CONSTANT;
  const model = { network, weights: isSmall ? {} : weights };
  const bound: RowFunction = isSmall ? (_, x) => fn(interpret(network, toTensors(weights)), x) : fn;

  const stack = new DisposableStack();
  const bySize = new Map<number, Inference>();
  const compile = (size: number): Inference =>
    stack.use(compileInference(executor, model, [row], bound, size));
  return {
    run(inputs) {
      const rows = inputs.shape[0]!;
      // The odd short batch of a file is not worth compiling for.
      const large = rows > full || (bySize.has(bulk) && !bySize.has(full)) ? bulk : full;
      const size = rows > BREAK_EVEN * small ? large : small;
      return bySize.getOrInsertComputed(size, compile).run(model.weights, inputs);
    },
    [Symbol.dispose]: () => stack.dispose(),
  };
}
