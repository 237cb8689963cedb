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
/** A table's batch may grow while the largest layer's output stays this small. */
const CACHED_VALUES = 2 ** 20;
/** And while little of its last batch is padding. */
const MOST_PADDING = 1.25;

function mostRows({ weights }: Model, row: number[]): number {
  if (row.length > 1) return 0;
  const biases = Object.entries(weights).filter(([name]) => name.endsWith('.bias'));
  return CACHED_VALUES / Math.max(row[0]!, ...biases.map(([, { values }]) => values.length));
}

/** For calls with one row or with millions: compiles for a few sizes of batch, each when first needed. */
export function compileOnDemand(
  executor: Executor,
  { network, weights }: Model,
  row: number[],
  fn: RowFunction,
): Disposable & { run(inputs: FloatArray): NamedArrays } {
  const full = batchRowsFor(row);
  const most = mostRows({ network, weights }, row);
  const small = Math.ceil(full / SMALLER);
  const isSmall =
    Object.values(weights).reduce((sum, { values }) => sum + values.length, 0) <= MOST_CONSTANT;
  const model = { network, weights: isSmall ? {} : weights };
  const bound: RowFunction = isSmall ? (_, x) => fn(interpret(network, toTensors(weights)), x) : fn;

  const stack = new DisposableStack();
  const bySize = new Map<number, Inference>();
  const compile = (size: number): Inference =>
    stack.use(compileInference(executor, model, [row], bound, size));
  function sizeFor(rows: number): number {
    if (rows <= BREAK_EVEN * small) return small;
    let size = full;
    const suits = (larger: number): boolean =>
      larger <= most && Math.ceil(rows / larger) * larger <= MOST_PADDING * rows;
    while (suits(2 * size)) size *= 2;
    // The odd short batch of a file is not worth compiling for.
    return !bySize.has(size) && bySize.has(2 * size) ? 2 * size : size;
  }
  return {
    run: (inputs) =>
      bySize.getOrInsertComputed(sizeFor(inputs.shape[0]!), compile).run(model.weights, inputs),
    [Symbol.dispose]: () => stack.dispose(),
  };
}
