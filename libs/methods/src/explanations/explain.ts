import { flatten, tf, type Executor } from '@credence/compute';
import type { FloatArray } from '@credence/contracts';
import { partsOf, type Preprocessing } from '@credence/data';

import { entropy } from '../mathematics/classification.ts';
import type { BASELINE_EXPLANATIONS } from '../options.ts';
import { compileRunner, type Fitted, type Runner } from '../predictor.ts';
import { integratedGradients } from './integrated-gradients.ts';
import { kernelShap } from './kernel-shap.ts';
import { REFERENCE_ROW } from './reference.ts';

type Attribute = (executor: Executor, fitted: Fitted) => Runner<Float32Array>;

/** Both explain the entropy of the probabilities. */
const BASELINES: Record<string, Attribute> = {
  integrated_gradients(executor, fitted) {
    const runner = compileRunner(executor, fitted, (predict, x) => ({
      gradient: flatten(tf.grad((rows) => tf.sum(entropy(predict(rows).outputs)))(x)),
    }));
    const reference = fitted.model.weights[REFERENCE_ROW]!.values;
    return {
      ...runner,
      run: (inputs) =>
        integratedGradients((points) => runner.run(points).gradient!.values, inputs, reference),
    };
  },
  kernel_shap(executor, fitted) {
    const runner = compileRunner(executor, fitted, (predict, x) => ({
      entropy: entropy(predict(x).outputs),
    }));
    const reference = fitted.model.weights[REFERENCE_ROW]!.values;
    const players = playersOf(fitted.preprocessing);
    return {
      ...runner,
      run: (inputs) =>
        kernelShap((points) => runner.run(points).entropy!.values, inputs, reference, players),
    };
  },
} satisfies Record<(typeof BASELINE_EXPLANATIONS)[number], Attribute>;

/** Along each side of an image. A player for each pixel would need too many coalitions. */
const TILES = 7;

function playersOf(preprocessing: Preprocessing): Int32Array {
  const parts = partsOf(preprocessing);
  if (!preprocessing.image) return parts;
  const [height, width] = preprocessing.image;
  const [down, across] = [Math.min(TILES, height), Math.min(TILES, width)];
  return parts.map(
    (pixel) =>
      across * Math.floor((Math.floor(pixel / width) * down) / height) +
      Math.floor(((pixel % width) * across) / width),
  );
}

function own(executor: Executor, fitted: Fitted, name: string): Runner<Float32Array> {
  const runner = compileRunner(executor, fitted, (predict, x) => ({
    blame: predict(x).explanations![name]!(),
  }));
  return { ...runner, run: (inputs) => runner.run(inputs).blame!.values };
}

/** How much each column or pixel is to blame for a row's uncertainty, as a size: [rows, parts]. */
export function explain(
  executor: Executor,
  fitted: Fitted,
  name: string,
  inputs: FloatArray,
): FloatArray {
  using runner = BASELINES[name]?.(executor, fitted) ?? own(executor, fitted, name);
  const parts = partsOf(fitted.preprocessing);
  const [rows, count] = [inputs.shape[0]!, parts.at(-1)! + 1];
  const values = new Float32Array(rows * count);
  for (const [i, value] of runner.run(inputs).entries())
    values[Math.floor(i / parts.length) * count + parts[i % parts.length]!]! += value;
  return { shape: [rows, count], values: values.map(Math.abs) };
}
