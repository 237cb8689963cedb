import {
  tf,
  trainingOptions,
  type Model,
  type Objective,
  type Sketch,
  type Tensor,
  type TrainingOptions,
} from '@credence/compute';
import type { NamedArrays } from '@credence/contracts';
import { z } from 'zod';

import { meanOf } from '../mathematics/gaussians.ts';
import type { Course } from '../method.ts';
import { autoEpochs, ROWS_SHOWN, within } from '../options.ts';
import { statistics } from './post-hoc.ts';

// For the methods that train a module on a frozen base.

export const moduleOptions = trainingOptions.extend({
  batchSize: trainingOptions.shape.batchSize.describe(
    'Rows in a step. 0 picks up to 128, and as few as 8 for large maps.',
  ),
  epochs: autoEpochs.describe(
    'The most passes over the training rows. 0 picks from 2 to 100, by their number and size.',
  ),
  learningRate: z
    .number()
    .min(0)
    .default(0)
    .describe("Adam's peak rate. 0 picks 0.005 for vectors and 0.002 for maps."),
  width: z
    .int()
    .min(0)
    .max(1024)
    .default(0)
    .describe("The module's units or channels. 0 picks from 32 to 256, by the base's shapes."),
});

export const blocksOption = z
  .int()
  .min(0)
  .max(16)
  .default(1)
  .describe("The module's residual blocks.");

/** About how many pixels a default run shows a module that works on maps. */
const PIXELS_SHOWN = 14_000_000;
/** About how many are in a step. */
const PIXELS_IN_STEP = 4608;

/** @param shape Of the largest row that the module reads or writes. */
export function settleModule<Options extends TrainingOptions & { width: number }>(
  options: Options,
  shape: number[],
  rows: number,
): Options {
  const { epochs, width, batchSize, learningRate } = options;
  const epochsFor = (shown: number): number =>
    epochs || within(2, 100, Math.min(ROWS_SHOWN, shown) / rows);
  if (shape.length === 1)
    return {
      ...options,
      epochs: epochsFor(ROWS_SHOWN),
      width: width || 128,
      learningRate: learningRate || 0.005,
    };
  const pixels = shape[0]! * shape[1]!;
  return {
    ...options,
    epochs: epochsFor(PIXELS_SHOWN / pixels),
    // Convolutions with no normalisation, in small batches, diverge at the vectors' rate.
    learningRate: learningRate || 0.002,
    width: width || within(32, 128, shape[2]!),
    batchSize: batchSize || within(8, 128, Math.min(PIXELS_IN_STEP / pixels, rows / 32)),
  };
}

/**
 * The weights of two affine layers: `standard`, which standardises each channel of a module's input,
 * and `restored`, which undoes that.
 */
export function fitStandard({ observe, input }: Course): NamedArrays {
  const { means, variances } = observe(statistics({}), 'training', (_, x) => {
    const { mean, variance } = tf.moments(tf.reshape(x, [x.shape[0], -1, input.units]), 1);
    return { means: mean, variances: variance };
  });
  const mean = meanOf(means!);
  const total = variances!.values.map(
    (inside, i) => inside + (means!.values[i]! - mean[i % mean.length]!) ** 2,
  );
  const deviation = meanOf({ ...variances!, values: total }).map(Math.sqrt);
  // A channel that is all but dead must not be blown up.
  const alive = deviation.filter(Boolean).toSorted();
  const floor = 0.1 * (alive[alive.length >>> 1] ?? 1);
  const scale = deviation.map((value) => Math.max(value, floor));
  const shape = [input.units];
  return {
    'standard.scale': { shape, values: scale.map((value) => 1 / value) },
    'standard.offset': { shape, values: mean.map((value, i) => -value / scale[i]!) },
    'restored.scale': { shape, values: scale },
    'restored.offset': { shape, values: mean },
  };
}

/** The weight `level`, the base's mean squared error, from which a module's variances start. */
export function fitLevel(
  { observe }: Course,
  errorOf: (x: Tensor, y: Tensor) => Tensor,
): NamedArrays {
  const { errors } = observe(statistics({}), 'validation', (_, x, y) => ({
    errors: errorOf(x, y),
  }));
  return { level: { shape: [1], values: meanOf(errors!).map((error) => error + 1e-8) } };
}

/** Trains afresh the layers that were sketched after `last`, and keeps their own best epoch. */
export function retrainAfter(
  last: Sketch,
  course: Course,
  { network, weights }: Model,
  loss: Objective['loss'],
): Model {
  const fresh = network.layers.slice(
    network.layers.findIndex(({ name }) => name === last.name) + 1,
  );
  const kept = Object.entries(weights).filter(
    ([weight]) => !fresh.some(({ name }) => weight.startsWith(`${name}.`)),
  );
  return course.train({ network, frozen: Object.fromEntries(kept), loss });
}
