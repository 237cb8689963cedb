import { flatten, tf, type Executor } from '@credence/compute';
import type { FloatArray } from '@credence/contracts';
import { partsOf, type Preprocessing } from '@credence/data';

import { entropy } from '../mathematics/classification.ts';
import type { BASELINE_EXPLANATIONS } from '../options.ts';
import { compileRunner, type Compile, type Fitted, type Runner } from '../predictor.ts';
import { integratedGradients } from './integrated-gradients.ts';
import { kernelShap } from './kernel-shap.ts';
import { REFERENCE_ROW } from './reference.ts';

type Attribute = (compile: Compile, fitted: Fitted) => Runner<Float32Array>;

/** Both explain the entropy of the probabilities. */
const BASELINES: Record<string, Attribute> = {
  integrated_gradients(compile, fitted) {
    const runner = compile((predict, x) => ({
      gradient: flatten(tf.grad((rows) => tf.sum(entropy(predict(rows).outputs)))(x)),
    }));
    const reference = fitted.model.weights[REFERENCE_ROW]!.values;
    return {
      ...runner,
      run: (inputs) =>
        integratedGradients((points) => runner.run(points).gradient!.values, inputs, reference),
    };
  },
  kernel_shap(compile, fitted) {
    const runner = compile((predict, x) => ({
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

/** Whether it comes from the same pass as the prediction. */
export const isOwnExplanation = (name: string): boolean => !(name in BASELINES);

/** Gives each input's part in a row's uncertainty, with its sign. */
export function createExplainer(
  compile: Compile,
  fitted: Fitted,
  name: string,
): Runner<Float32Array> {
  if (!isOwnExplanation(name)) return BASELINES[name]!(compile, fitted);
  const runner = compile((predict, x) => ({ blame: predict(x).explanations![name]!() }));
  return { ...runner, run: (inputs) => runner.run(inputs).blame!.values };
}

/** From [rows, inputs] to the size of each column's or pixel's sum: [rows, parts]. */
export function byPart(parts: Int32Array, blame: Float32Array): FloatArray {
  const [rows, count] = [blame.length / parts.length, parts.at(-1)! + 1];
  const values = new Float32Array(rows * count);
  // A part's inputs are neighbours.
  for (let start = 0, end = 1; start < parts.length; start = end++) {
    while (end < parts.length && parts[end] === parts[start]) end++;
    for (let at = 0, to = parts[start]!; at < blame.length; at += parts.length, to += count) {
      let sum = 0;
      for (let i = start; i < end; i++) sum += blame[at + i]!;
      values[to] = Math.abs(sum);
    }
  }
  return { shape: [rows, count], values };
}

/** How much each column or pixel is to blame for a row's uncertainty: [rows, parts]. */
export function explain(
  executor: Executor,
  fitted: Fitted,
  name: string,
  inputs: FloatArray,
): FloatArray {
  using runner = createExplainer((fn) => compileRunner(executor, fitted, fn), fitted, name);
  return byPart(partsOf(fitted.preprocessing), runner.run(inputs));
}
