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
/** A table's batch grows until its largest tensor has this many values: enough to share among threads, and few enough to stay in cache. */
const BATCH_VALUES = 2 ** 20;
/** Weights up to this size become constants of the graph, which spares each call the handing over of them. */
const MOST_CONSTANT = 2 ** 16;

/** For calls with one row or with thousands: compiles for a few sizes of batch, each when first needed. */
export function compileOnDemand(
  executor: Executor,
  { network, weights }: Model,
  row: number[],
  fn: RowFunction,
): Disposable & { run(inputs: FloatArray): NamedArrays } {
  const full = batchRowsFor(row);
  const small = Math.ceil(full / SMALLER);
  const isSmall =
    Object.values(weights).reduce((sum, { values }) => sum + values.length, 0) <= MOST_CONSTANT;
  const model = { network, weights: isSmall ? {} : weights };
  const bound: RowFunction = isSmall ? (_, x) => fn(interpret(network, toTensors(weights)), x) : fn;

  const stack = new DisposableStack();
  const bySize = new Map<number, Inference>();
  const compiledFor = (size: number): Inference =>
    bySize.getOrInsertComputed(size, () =>
      stack.use(compileInference(executor, model, [row], bound, size)),
    );

  function sizeFor(rows: number): number {
    if (rows <= BREAK_EVEN * small) return small;
    const largest = row.length === 1 ? compiledFor(small).largest : undefined;
    if (!largest) return full;
    const fitting = 2 ** Math.floor(Math.log2((BATCH_VALUES * small) / largest));
    const needed = Math.max(full, 2 ** Math.ceil(Math.log2(rows)));
    const size = Math.max(small, Math.min(fitting, needed));
    // The odd short batch of a file is not worth compiling for.
    return !bySize.has(size) && bySize.has(2 * size) ? 2 * size : size;
  }
  return {
    run: (inputs) => compiledFor(sizeFor(inputs.shape[0]!)).run(model.weights, inputs),
    [Symbol.dispose]: () => stack.dispose(),
  };
}
