import { compileInference, type Executor, type Tensor } from '@credence/compute';
import { CredenceError, type FloatArray, type NamedArrays } from '@credence/contracts';
import { inputShapeOf } from '@credence/data';
import type { Predictions } from '@credence/metrics';

import type { Bundle } from './bundle.ts';
import { classify } from './classifier.ts';
import type { Observed, Prediction } from './method.ts';

/** A version that may not have been calibrated yet. */
export type Fitted = Omit<Bundle, 'calibration'>;

export interface Runner<Result> extends Disposable {
  run(inputs: FloatArray): Result;
}

/** Compiles a function of a version's predictions. */
export function compileRunner(
  executor: Executor,
  { manifest, model, preprocessing }: Fitted,
  fn: (predict: (x: Tensor) => Prediction, x: Tensor) => Observed,
): Runner<NamedArrays> {
  const inference = compileInference(executor, model, [inputShapeOf(preprocessing)], (forward, x) =>
    fn((rows) => classify(manifest, forward, rows), x),
  );
  return {
    run(inputs) {
      const outputs = inference.run(model.weights, inputs);
      if (Object.values(outputs).every(({ values }) => values.every(Number.isFinite)))
        return outputs;
      throw new CredenceError(
        'DIVERGED',
        'The model overflowed on some rows. Train it with a lower learningRate.',
      );
    },
    [Symbol.dispose]: () => inference[Symbol.dispose](),
  };
}

export function createPredictor(executor: Executor, fitted: Fitted): Runner<Predictions> {
  const runner = compileRunner(executor, fitted, (predict, x) => {
    const { logits, scores } = predict(x);
    return {
      logits,
      ...Object.fromEntries(fitted.manifest.scores.map((name) => [name, scores[name]!()])),
    };
  });
  return {
    ...runner,
    run(inputs) {
      const { logits, ...scores } = runner.run(inputs);
      return {
        classes: logits!.shape[1]!,
        probabilities: softmax(logits!),
        scores: Object.fromEntries(
          Object.entries(scores).map(([name, { values }]) => [name, Float64Array.from(values)]),
        ),
      };
    },
  };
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
