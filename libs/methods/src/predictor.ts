import {
  compileInference,
  compileOnDemand,
  type Executor,
  type RowFunction,
  type Tensor,
} from '@credence/compute';
import {
  CredenceError,
  type FloatArray,
  type Manifest,
  type NamedArrays,
} from '@credence/contracts';
import { inputShapeOf } from '@credence/data';
import type { Numbers, Predictions, Scores } from '@credence/metrics';

import type { Bundle } from './bundle.ts';
import { predictionOf } from './chain.ts';
import type { Observed, Prediction } from './method.ts';

/** A version that may not have been calibrated yet. */
export type Fitted = Omit<Bundle, 'calibration'>;

export interface Runner<Result> extends Disposable {
  run(inputs: FloatArray): Result;
}

export const OVERFLOW = 'The model overflowed';

function allFinite({ values }: FloatArray): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

export function checkFinite(results: NamedArrays): NamedArrays {
  if (Object.values(results).every(allFinite)) return results;
  throw new CredenceError(
    'DIVERGED',
    `${OVERFLOW} on some rows. Train it with a lower learningRate or, if it was imported, check its scale, mean and std.`,
  );
}

/** Compiles a function of one version's predictions. */
export type Compile = (
  fn: (predict: (x: Tensor) => Prediction, x: Tensor) => Observed,
) => Runner<NamedArrays>;

const rowFunctionOf =
  (manifest: Manifest, fn: Parameters<Compile>[0]): RowFunction =>
  (forward, x) =>
    fn((rows) => predictionOf(manifest, forward(rows)), x);

export function compileRunner(
  executor: Executor,
  { manifest, model, preprocessing }: Fitted,
  fn: Parameters<Compile>[0],
): Runner<NamedArrays> {
  const inference = compileInference(
    executor,
    model,
    [inputShapeOf(preprocessing)],
    rowFunctionOf(manifest, fn),
  );
  return { ...inference, run: (inputs) => checkFinite(inference.run(model.weights, inputs)) };
}

/** For one row at a time as well as for many. It is for the caller to find the rows that overflowed. */
export const servingCompiler =
  (executor: Executor, { manifest, model, preprocessing }: Fitted): Compile =>
  (fn) =>
    compileOnDemand(executor, model, inputShapeOf(preprocessing), rowFunctionOf(manifest, fn));

/** The `outputs`, and every score by its name. */
export const answers = (manifest: Manifest, { outputs, scores }: Prediction): Observed => ({
  outputs,
  ...Object.fromEntries(manifest.scores.map((name) => [name, scores[name]!()])),
});

const scoresIn = ({ scores }: Manifest, results: NamedArrays): Scores =>
  Object.fromEntries(scores.map((name) => [name, new Float64Array(results[name]!.values)]));

export const decodeClasses = (manifest: Manifest, results: NamedArrays): Predictions => ({
  classes: results.outputs!.shape[1]!,
  probabilities: softmax(results.outputs!),
  scores: scoresIn(manifest, results),
});

/** Its values and scores are in the label's unit. */
export function decodeNumbers(manifest: Manifest, results: NamedArrays): Numbers {
  const { mean, scale } = manifest.target!;
  return {
    values: new Float64Array(results.outputs!.values).map((value) => mean + scale * value),
    scores: scoresIn(manifest, results),
  };
}

const scorerOf =
  <Decoded>(decode: (manifest: Manifest, results: NamedArrays) => Decoded) =>
  (executor: Executor, fitted: Fitted): Runner<Decoded> => {
    const { manifest } = fitted;
    // Batches of one size, whatever the network, keep a version's outputs equal to its base's, bit for bit.
    const runner = compileRunner(executor, fitted, (predict, x) => answers(manifest, predict(x)));
    return { ...runner, run: (inputs) => decode(manifest, runner.run(inputs)) };
  };

export const createPredictor = scorerOf(decodeClasses);
export const createRegressor = scorerOf(decodeNumbers);

function softmax({ shape, values }: FloatArray): Float64Array {
  const classes = shape[1]!;
  const p = new Float64Array(values);
  for (let start = 0, end = classes; start < p.length; start = end, end += classes) {
    let largest = -Infinity;
    let total = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, p[i]!);
    for (let i = start; i < end; i++)
      total += p[i] = p[i] === largest ? 1 : Math.exp(p[i]! - largest);
    for (let i = start; i < end; i++) p[i]! /= total;
  }
  return p;
}
