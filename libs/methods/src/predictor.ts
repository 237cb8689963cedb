import { compileInference, type Executor, type Tensor } from '@credence/compute';
import {
  CredenceError,
  type FloatArray,
  type Manifest,
  type NamedArrays,
} from '@credence/contracts';
import { inputShapeOf } from '@credence/data';
import type { Predictions, Scores } from '@credence/metrics';

import type { Bundle } from './bundle.ts';
import { predictionOf } from './chain.ts';
import type { Observed, Prediction } from './method.ts';

/** A version that may not have been calibrated yet. */
export type Fitted = Omit<Bundle, 'calibration'>;

export interface Runner<Result> extends Disposable {
  run(inputs: FloatArray): Result;
}

export function checkFinite(results: NamedArrays): NamedArrays {
  if (Object.values(results).every(({ values }) => values.every(Number.isFinite))) return results;
  throw new CredenceError(
    'DIVERGED',
    'The model overflowed on some rows. Train it with a lower learningRate or, if it was imported, check its scale, mean and std.',
  );
}

/** Compiles a function of a version's predictions. */
export function compileRunner(
  executor: Executor,
  { manifest, model, preprocessing }: Fitted,
  fn: (predict: (x: Tensor) => Prediction, x: Tensor) => Observed,
): Runner<NamedArrays> {
  const inference = compileInference(executor, model, [inputShapeOf(preprocessing)], (forward, x) =>
    fn((rows) => predictionOf(manifest, forward(rows)), x),
  );
  return {
    run: (inputs) => checkFinite(inference.run(model.weights, inputs)),
    [Symbol.dispose]: () => inference[Symbol.dispose](),
  };
}

/** The `outputs`, and every score by its name. */
export const answers = (manifest: Manifest, { outputs, scores }: Prediction): Observed => ({
  outputs,
  ...Object.fromEntries(manifest.scores.map((name) => [name, scores[name]!()])),
});

/** @param decode Turns the outputs into the task's predictions. */
function createScorer<Decoded>(
  executor: Executor,
  fitted: Fitted,
  decode: (outputs: FloatArray) => Decoded,
): Runner<Decoded & { scores: Scores }> {
  const runner = compileRunner(executor, fitted, (predict, x) =>
    answers(fitted.manifest, predict(x)),
  );
  return {
    ...runner,
    run(inputs) {
      const { outputs, ...scores } = runner.run(inputs);
      return {
        ...decode(outputs!),
        scores: Object.fromEntries(
          Object.entries(scores).map(([name, { values }]) => [name, Float64Array.from(values)]),
        ),
      };
    },
  };
}

export const createPredictor = (executor: Executor, fitted: Fitted): Runner<Predictions> =>
  createScorer(executor, fitted, (logits) => ({
    classes: logits.shape[1]!,
    probabilities: softmax(logits),
  }));

/** Its values and scores are in the label's unit. */
export function createRegressor(
  executor: Executor,
  fitted: Fitted,
): Runner<{ values: Float64Array; scores: Scores }> {
  const { mean, scale } = fitted.manifest.target!;
  return createScorer(executor, fitted, ({ values }) => ({
    values: Float64Array.from(values, (value) => mean + scale * value),
  }));
}

function softmax({ shape, values }: FloatArray): Float64Array {
  const classes = shape[1]!;
  const p = Float64Array.from(values);
  for (let start = 0, end = classes; start < p.length; start = end, end += classes) {
    let largest = -Infinity;
    let total = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, p[i]!);
    for (let i = start; i < end; i++) total += p[i] = Math.exp(p[i]! - largest);
    for (let i = start; i < end; i++) p[i]! /= total;
  }
  return p;
}
