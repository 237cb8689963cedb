import { tf, type Tensor } from '@credence/compute';

import type { Case } from './cases.ts';
import { startTraining } from './training.ts';

const STEPS = 3;
/** At a usual rate, rounding alone would part two runs of a deep network within these steps. */
const SETTINGS = { batchSize: 16, learningRate: 1e-5 };
/** Of each tensor, which keeps the reference small enough to pack. */
const MOST_VALUES = 256;

/** What a few training steps did. The last two hold a sample of each weight, by its name. */
export interface Outcome {
  losses: number[];
  changes: Record<string, number[]>;
  /** Adam's first moments after one step, since its steps would hide a gradient of the wrong scale. */
  gradients: Record<string, number[]>;
}

async function sample(tensor: Tensor): Promise<number[]> {
  const values = await tensor.data();
  const length = Math.min(MOST_VALUES, values.length);
  // The golden ratio falls into step with no axis, as an even stride would.
  const place = (i: number): number =>
    length === values.length ? i : Math.floor(((i * 0.618_033_988_75) % 1) * values.length);
  return Array.from({ length }, (_, i) => values[place(i)]!);
}

async function sampleAll(tensors: Tensor[]): Promise<number[][]> {
  const samples: number[][] = [];
  for (const tensor of tensors) samples.push(await sample(tensor));
  tf.dispose(tensors);
  return samples;
}

/** On whichever backend `tf` has. */
export async function outcomeOf(chosen: Case): Promise<Outcome> {
  using training = startTraining(chosen, STEPS, SETTINGS);
  const { names } = training;
  const before = await sampleAll(training.state());
  const losses = await training.take(1);
  const first = await sampleAll(training.state());
  losses.push(...(await training.take(STEPS - 1)));
  const after = await sampleAll(training.state());
  // The learned weights come last, and each has two moments.
  const learned = names.slice(-(after.length - names.length) / 2);
  return {
    losses,
    changes: Object.fromEntries(
      names.map((name, i) => [name, after[i]!.map((value, j) => value - before[i]![j]!)]),
    ),
    gradients: Object.fromEntries(learned.map((name, i) => [name, first[names.length + i]!])),
  };
}
