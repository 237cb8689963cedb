import { compileInference, type Executor, type Model } from '@credence/compute';
import { CredenceError, type FloatArray } from '@credence/contracts';
import type { Predictions } from '@credence/metrics';

import type { Method } from './method.ts';

export interface Predictor extends Disposable {
  predict(inputs: FloatArray): Predictions;
}

export function createPredictor(
  executor: Executor,
  method: Method,
  model: Model,
  width: number,
): Predictor {
  const inference = compileInference(executor, model, [[width]], (forward, x) => {
    const { logits, scores } = method.predict(forward, x);
    return { logits, ...scores };
  });
  return {
    predict(inputs) {
      const outputs = inference.run(model.weights, inputs);
      if (!Object.values(outputs).every(({ values }) => values.every(Number.isFinite))) {
        throw new CredenceError(
          'DIVERGED',
          'The model overflowed on some rows. Train it with a lower learningRate.',
        );
      }
      const { logits, ...scores } = outputs;
      return {
        classes: logits!.shape[1]!,
        probabilities: softmax(logits!),
        scores: Object.fromEntries(
          Object.entries(scores).map(([name, { values }]) => [name, Float64Array.from(values)]),
        ),
      };
    },
    [Symbol.dispose]: () => inference[Symbol.dispose](),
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
