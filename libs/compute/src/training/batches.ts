import { badInput } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

import type { Network } from '../networks/network.ts';
import { tf } from '../tf.ts';
import { adamStepSize } from './adam.ts';
import type { TrainingOptions } from './options.ts';
import { rateFactor } from './schedule.ts';

/** With fewer steps than this in an epoch, a small table would end its epochs undertrained. */
const FEWEST_STEPS = 32;
const USUAL_SIZE = 128;
/** Batch norm's statistics of fewer rows are mostly noise. */
const NORMALISED_SIZE = 16;

/** What differs from one step to the next. Each tensor has a row per step. */
export type Feeds = [rows: Tensor, shares: Tensor, stepSize: Tensor, key: Tensor, progress: Tensor];

export interface Batches {
  steps: number;
  /** Shuffles the rows for an epoch, counted from 1. */
  feeds(epoch: number): Feeds;
}

export function planBatches(
  rows: number,
  { layers }: Network,
  options: TrainingOptions,
  seed: number,
  random: RandomGenerator,
): Batches {
  const normalises = layers.some(({ kind }) => kind === 'batchNorm');
  if (normalises && options.batchSize === 1)
    throw badInput('This network has batch norm, so its batchSize must be at least 2.');
  const usual = Math.max(
    normalises ? NORMALISED_SIZE : 1,
    Math.min(USUAL_SIZE, Math.ceil(rows / FEWEST_STEPS)),
  );
  const size = Math.min(options.batchSize || usual, rows);
  const steps = Math.ceil(rows / size);
  const order = Int32Array.from({ length: steps * size }, (_, i) => i);
  const shares = new Float32Array(steps * size).fill(1 / size, 0, rows);

  return {
    steps,
    feeds(epoch) {
      for (let i = rows - 1; i > 0; i--) {
        const j = Math.floor(uniformFloat64(random) * (i + 1));
        const swapped = order[i]!;
        order[i] = order[j]!;
        order[j] = swapped;
      }
      // The last batch is padded with rows that get no share of the loss. They vary, as batch norm needs.
      order.copyWithin(rows, 0);
      const numbers = Array.from({ length: steps }, (_, i) => (epoch - 1) * steps + i + 1);
      const stepSizes = numbers.map((step) =>
        adamStepSize(options.learningRate * rateFactor(step, options.epochs * steps), step),
      );
      const keys = numbers.flatMap((step) => [seed, step]);
      return [
        tf.tensor(order.slice(), [steps, size]),
        tf.tensor(shares, [steps, size]),
        tf.tensor(stepSizes),
        tf.tensor(keys, [steps, 2], 'int32'),
        tf.tensor(numbers.map((step) => step / (options.epochs * steps))),
      ];
    },
  };
}
