import { scope, type Executor, type Tensor } from '@credence/compute';
import type { Outcome } from '@credence/contracts';

import type { Case } from './cases.ts';
import { withLoop } from './training.ts';

/** At a usual rate, rounding alone would part two runs of a deep network within these steps. */
const SETTINGS = { steps: 2, batchSize: 16, learningRate: 1e-5 };
/** Of each tensor, which keeps the reference small enough to pack. */
const MOST_VALUES = 256;

function sample(tensor: Tensor): number[] {
  const values = tensor.dataSync();
  const length = Math.min(MOST_VALUES, values.length);
  // The golden ratio falls into step with no axis, as an even stride would.
  const place = (i: number): number =>
    length === values.length ? i : Math.floor(((i * 0.618_033_988_75) % 1) * values.length);
  return Array.from({ length }, (_, i) => values[place(i)]!);
}

/** What three steps do. */
export const outcomeOf = (executor: Executor, chosen: Case): Outcome =>
  withLoop(executor, chosen, SETTINGS, (loop, { feeds, names = [] }) => {
    using _tensors = scope();
    const before = loop.state().map(sample);
    const losses = [loop.run(feeds, 1)];
    const first = loop.state().map(sample);
    losses.push(loop.run(feeds, SETTINGS.steps));
    const after = loop.state().map(sample);
    // The learned weights come last, and each has two moments.
    const learned = names.slice(-(after.length - names.length) / 2);
    return {
      losses,
      changes: Object.fromEntries(
        names.map((name, i) => [name, after[i]!.map((value, j) => value - before[i]![j]!)]),
      ),
      gradients: Object.fromEntries(learned.map((name, i) => [name, first[names.length + i]!])),
    };
  });
