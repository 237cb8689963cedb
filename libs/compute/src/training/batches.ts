import { badInput } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

import type { Network } from '../networks/network.ts';
import { tf } from '../tf.ts';
import { adamStepSize } from './adam.ts';
import { inPieces } from './micro-batches.ts';
import type { TrainingOptions } from './options.ts';
import { rateFactor } from './schedule.ts';

/** With fewer steps than this in an epoch, a small table would end its epochs undertrained. */
const FEWEST_STEPS = 32;
const USUAL_SIZE = 128;
/** Batch norm's statistics of fewer rows are mostly noise. */
const NORMALISED_SIZE = 16;

/** What differs from one step to the next. Each tensor has a row per step, or else per micro-batch. */
export type Feeds = [
  rows: Tensor,
  shares: Tensor,
  stepSize: Tensor,
  key: Tensor,
  progress: Tensor,
  isLast?: Tensor,
];

export interface Batches {
  size: number;
  /** Into how many micro-batches a batch can be cut. */
  mostPieces: number;
  /** Epochs count from 1, and are asked for in order, though some may be skipped. */
  feeds(epoch: number, pieces: number): Tensor[];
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

  let shuffles = 0;

  function shuffle(): void {
    for (let i = rows - 1; i > 0; i--) {
      const j = Math.floor(uniformFloat64(random) * (i + 1));
      const swapped = order[i]!;
      order[i] = order[j]!;
      order[j] = swapped;
    }
    // The last batch is padded with rows that get no share of the loss. They vary, as batch norm needs.
    order.copyWithin(rows, 0);
  }

  return {
    size,
    mostPieces: Math.max(1, Math.floor(size / (normalises ? 2 : 1))),
    feeds(epoch, pieces) {
      for (; shuffles < epoch; shuffles++) shuffle();
      const length = steps * pieces;
      const turns = Array.from({ length }, (_, i) => (epoch - 1) * length + i + 1);
      const numbers = turns.map((turn) => Math.ceil(turn / pieces));
      const stepSizes = numbers.map((step) =>
        adamStepSize(options.learningRate * rateFactor(step, options.epochs * steps), step),
      );
      const shape = [length, Math.ceil(size / pieces)];
      return [
        tf.tensor(
          inPieces(order, size, pieces, ([first]) => first!),
          shape,
        ),
        tf.tensor(
          inPieces(shares, size, pieces, () => 0),
          shape,
        ),
        tf.tensor(stepSizes),
        tf.tensor(
          turns.flatMap((turn) => [seed, turn]),
          [length, 2],
          'int32',
        ),
        tf.tensor(numbers.map((step) => step / (options.epochs * steps))),
        ...(pieces > 1 ? [tf.tensor(turns.map((turn) => Number(turn % pieces === 0)))] : []),
      ];
    },
  };
}
