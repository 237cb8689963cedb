import { tf, type Executor, type Loop, type LoopSpec } from '@credence/compute';
import { seededRandom, type Profile } from '@credence/contracts';

import { survey } from '../bases/survey.ts';
import { postHocMethod, trainedMethod } from '../catalogue.ts';
import { settle, type NetworkOptions } from '../options.ts';
import type { Fitted } from '../predictor.ts';
import { fitNetwork } from '../training/network.ts';
import { oneHot, type Labelled } from '../training/one-hot.ts';
import { fitPostHoc } from '../training/post-hoc.ts';
import type { Case } from './cases.ts';

const TASK = 'classification';

export function optionsOf({ method, shape, options }: Case, more: object = {}): NetworkOptions {
  const [height, width, channels] = shape;
  const images = width ? { height, width, channels } : null;
  const profile = { images, rows: 1, splits: { train: 1 } } as Profile;
  return settle(trainedMethod(method, TASK).options.parse({ ...options, ...more }), profile);
}

/** Noise in [0, 1), with a pattern for each class. */
function syntheticRows({ shape, classes }: Case, rows: number): Labelled {
  const { uniform } = seededRandom(1);
  const size = tf.util.sizeFromShape(shape);
  const labels = Int32Array.from({ length: rows }, (_, row) => row % classes);
  const values = new Float32Array(rows * size).map(
    (_, i) => (uniform() + Number((i % size) % classes === labels[Math.floor(i / size)])) / 2,
  );
  return { inputs: { shape: [rows, ...shape], values }, labels };
}

interface Settings {
  steps: number;
  batchSize: number;
  learningRate?: number;
  jitter?: number;
}

/** Has a method's own `fit` set up an epoch, and hands its loop to `use` in place of training. */
export function withLoop<Result>(
  executor: Executor,
  chosen: Case,
  { steps, jitter, ...settings }: Settings,
  use: (loop: Loop, spec: LoopSpec) => Result,
): Result {
  const results: Result[] = [];
  const takenOver = new Error('The loop was taken over.');
  const watched: Executor = {
    ...executor,
    loop(spec) {
      using loop = executor.loop(spec);
      results.push(use(loop, spec));
      throw takenOver;
    },
  };
  const rows = oneHot(syntheticRows(chosen, steps * settings.batchSize), chosen.classes);
  const course = { training: rows, validation: rows, seed: 1, onEpoch() {} };
  const options = optionsOf(chosen, { ...settings, jitter, epochs: 1 });
  try {
    const model = fitNetwork(trainedMethod(chosen.method, TASK), {
      ...course,
      executor: chosen.onTop ? executor : watched,
      options,
      parts: new Int32Array(),
    });
    const base = {
      model,
      manifest: { method: chosen.method, options, task: TASK, bases: [], scores: [] },
      preprocessing: { image: chosen.shape },
    } as unknown as Fitted;
    const [method, shapes] = [postHocMethod(chosen.onTop!, TASK), survey(base)];
    const own = method.options.parse({ ...settings, epochs: 1 });
    fitPostHoc(method, method.settle!(own, shapes, rows.inputs.shape[0]!), {
      ...course,
      executor: watched,
      reference: 'base',
      base,
      survey: shapes,
    });
  } catch (error) {
    if (error !== takenOver) throw error;
  }
  return results[0]!;
}
