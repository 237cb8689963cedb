import {
  compileInference,
  type Executor,
  type Model,
  type RowFunction,
  type Samples,
} from '@credence/compute';
import { rowSize, sliceRows, type FloatArray, type NamedArrays } from '@credence/contracts';

/** Statistics need no more rows than this, nor more values. */
const MOST_ROWS = 20_000;
const MOST_VALUES = 2 ** 27;

export interface Labelled {
  inputs: FloatArray;
  labels: Int32Array;
}

export function oneHot({ inputs, labels }: Labelled, classes: number): Samples {
  const values = new Float32Array(labels.length * classes);
  for (const [row, label] of labels.entries()) values[row * classes + label] = 1;
  return { inputs, targets: { shape: [labels.length, classes], values } };
}

/** Runs `fn` on the first rows of a split, which come in a shuffled order. */
export function observe(
  executor: Executor,
  model: Model,
  { inputs, targets }: Samples,
  fn: RowFunction,
): NamedArrays {
  const rows = Math.min(MOST_ROWS, Math.ceil(MOST_VALUES / rowSize(inputs)));
  const arrays = [inputs, targets].map((array) => sliceRows(array, 0, rows));
  using inference = compileInference(
    executor,
    model,
    arrays.map(({ shape }) => shape.slice(1)),
    fn,
  );
  return inference.run(model.weights, ...arrays);
}
