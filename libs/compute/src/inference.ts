import type { FloatArray, NamedArrays } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import type { Executor } from './executor.ts';
import { interpret, type Forward } from './networks/interpreter.ts';
import type { Model } from './networks/weights.ts';
import { byName, scope, toTensor } from './tensors.ts';
import { tf } from './tf.ts';

/** Enough rows to hide the cost of a native call, and few enough to stay in cache. */
const batchRowsFor = (row: number[]): number =>
  Math.max(8, Math.min(1024, Math.ceil(100_000 / tf.util.sizeFromShape(row))));

/** A function of a network and of arrays with a row per sample. So are its results. */
export type RowFunction = (forward: Forward, ...inputs: Tensor[]) => Record<string, Tensor>;

export interface Inference extends Disposable {
  /** Takes any number of rows, and any weights that fit the network. */
  run(weights: NamedArrays, ...inputs: FloatArray[]): NamedArrays;
}

/** Compiles `fn` for inputs whose rows have these shapes. */
export function compileInference(
  executor: Executor,
  model: Model,
  rowShapes: number[][],
  fn: RowFunction,
): Inference {
  const weightNames = Object.keys(model.weights);
  const weightTensors = (weights: NamedArrays): Tensor[] =>
    weightNames.map((name) => toTensor(weights[name]!));
  const batchRows = batchRowsFor(rowShapes[0]!);
  let outputNames: string[] = [];

  using _examples = scope();
  const compiled = executor.compile(
    (tensors) => {
      const forward = interpret(model.network, byName(weightNames, tensors));
      const outputs = fn(forward, ...tensors.slice(weightNames.length));
      outputNames = Object.keys(outputs);
      return Object.values(outputs);
    },
    [...weightTensors(model.weights), ...rowShapes.map((row) => tf.zeros([batchRows, ...row]))],
  );

  return {
    run(weights, ...inputs) {
      using _weights = scope();
      const fixed = weightTensors(weights);
      const rows = inputs[0]!.shape[0]!;
      const results: NamedArrays = {};
      // Even no rows take one batch, which tells the results' shapes.
      for (let start = 0; start < Math.max(rows, 1); start += batchRows) {
        using _batch = scope();
        const outputs = compiled.run([
          ...fixed,
          ...inputs.map((input) => batchOf(input, start, batchRows)),
        ]);
        for (const [i, output] of outputs.entries()) {
          const width = output.size / batchRows;
          const { values } = (results[outputNames[i]!] ??= {
            shape: [rows, ...output.shape.slice(1)],
            values: new Float32Array(rows * width),
          });
          values.set(output.dataSync().subarray(0, (rows - start) * width), start * width);
        }
      }
      return results;
    },
    [Symbol.dispose]: () => compiled[Symbol.dispose](),
  };
}

/** A graph's shapes are fixed, so the last batch is padded with zeros. */
function batchOf({ shape, values }: FloatArray, start: number, batchRows: number): Tensor {
  const row = shape.slice(1);
  const width = tf.util.sizeFromShape(row);
  const batch = new Float32Array(batchRows * width);
  batch.set(values.subarray(start * width, (start + batchRows) * width));
  return tf.tensor(batch, [batchRows, ...row]);
}
