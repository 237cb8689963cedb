import type { FloatArray, NamedArrays } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import type { Compiled, Executor } from './executor.ts';
import { interpret, type Forward } from './networks/interpreter.ts';
import type { Model } from './networks/weights.ts';
import { byName, fromTensor, scope, toTensor } from './tensors.ts';
import { tf } from './tf.ts';

/** Enough rows to hide the cost of a native call, and few enough to stay in cache. Even a tiny image has large feature maps. */
export const batchRowsFor = (row: number[]): number =>
  Math.max(
    8,
    Math.min(row.length > 1 ? 128 : 1024, Math.ceil(100_000 / tf.util.sizeFromShape(row))),
  );

/** A function of a network and of arrays with a row per sample. So are its results. */
export type RowFunction = (forward: Forward, ...inputs: Tensor[]) => Record<string, Tensor>;

export interface Inference extends Disposable, Pick<Compiled, 'largest'> {
  /** Takes any number of rows, and any weights that fit the network. */
  run(weights: NamedArrays, ...inputs: FloatArray[]): NamedArrays;
}

interface Program extends Disposable, Pick<Compiled, 'largest'> {
  /** The model's own weights stay on the device. Others do for as long as the caller's scope lasts. */
  using(weights: NamedArrays): (inputs: Tensor[]) => Record<string, Tensor>;
}

function compileProgram(
  executor: Executor,
  model: Model,
  fn: RowFunction,
  ...examples: [shapes: number[][], others?: number[][]]
): Program {
  const weightNames = Object.keys(model.weights);
  const tensorsOf = (weights: NamedArrays): Tensor[] =>
    weightNames.map((name) => toTensor(weights[name]!));
  let outputNames: string[] = [];

  using _examples = scope();
  const initial = tensorsOf(model.weights);
  const [first, others] = examples.map((shapes) => [
    ...initial,
    ...shapes!.map((shape) => tf.zeros(shape)),
  ]);
  const compiled = executor.compile(
    (tensors) => {
      const forward = interpret(model.network, byName(weightNames, tensors));
      const outputs = fn(forward, ...tensors.slice(weightNames.length));
      outputNames = Object.keys(outputs);
      return Object.values(outputs);
    },
    first!,
    others,
  );
  for (const tensor of initial) tf.keep(tensor);
  return {
    largest: compiled.largest,
    using(weights) {
      const fixed = weights === model.weights ? initial : tensorsOf(weights);
      return (inputs) => {
        const outputs = compiled.run([...fixed, ...inputs]);
        return byName(outputNames, outputs);
      };
    },
    [Symbol.dispose]() {
      compiled[Symbol.dispose]();
      tf.dispose(initial);
    },
  };
}

/** Compiles `fn` for one image at a time, with any sides that `multiple` divides. No array has a batch axis. */
export function compileForImages(
  executor: Executor,
  model: Model,
  [height, width, channels]: [number, number, number],
  multiple: number,
  fn: RowFunction,
): Disposable & { run(image: FloatArray): NamedArrays } {
  const program = compileProgram(
    executor,
    model,
    fn,
    [[1, height, width, channels]],
    [[1, height + multiple, width + 3 * multiple, channels]],
  );
  return {
    run({ shape, values }) {
      using _tensors = scope();
      const outputs = program.using(model.weights)([tf.tensor(values, [1, ...shape])]);
      return byName(
        Object.keys(outputs),
        Object.values(outputs).map((output) => ({
          ...fromTensor(output),
          shape: output.shape.slice(1),
        })),
      );
    },
    [Symbol.dispose]: () => program[Symbol.dispose](),
  };
}

/** Compiles `fn` for inputs whose rows have these shapes. */
export function compileInference(
  executor: Executor,
  model: Model,
  rowShapes: number[][],
  fn: RowFunction,
  batchRows = batchRowsFor(rowShapes[0]!),
): Inference {
  const program = compileProgram(
    executor,
    model,
    fn,
    rowShapes.map((row) => [batchRows, ...row]),
  );
  return {
    largest: program.largest,
    run(weights, ...inputs) {
      using _weights = scope();
      const run = program.using(weights);
      const rows = inputs[0]!.shape[0]!;
      const results: NamedArrays = {};
      // Even no rows take one batch, which tells the results' shapes.
      for (let start = 0; start < Math.max(rows, 1); start += batchRows) {
        using _batch = scope();
        const outputs = run(inputs.map((input) => batchOf(input, start, batchRows)));
        for (const [name, output] of Object.entries(outputs)) {
          const width = output.size / batchRows;
          const { values } = (results[name] ??= {
            shape: [rows, ...output.shape.slice(1)],
            values: new Float32Array(rows * width),
          });
          values.set(output.dataSync().subarray(0, (rows - start) * width), start * width);
        }
      }
      return results;
    },
    [Symbol.dispose]: () => program[Symbol.dispose](),
  };
}

/** A graph's shapes are fixed, so the last batch is padded with zeros. */
function batchOf({ shape, values }: FloatArray, start: number, batchRows: number): Tensor {
  const row = shape.slice(1);
  const width = tf.util.sizeFromShape(row);
  const rows = values.subarray(start * width, (start + batchRows) * width);
  const batch = rows.length === batchRows * width ? rows : new Float32Array(batchRows * width);
  if (batch !== rows) batch.set(rows);
  return tf.tensor(batch, [batchRows, ...row]);
}
