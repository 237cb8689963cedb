import { plural, quoteAll, SPLITS, type Profile } from '@credence/contracts';

import { TEST, TRAIN, zeros } from './deal.ts';
import type { Pool } from './rules.ts';

/** Below this, some of the four splits get no row of a class. */
const SMALL_CLASS = 10;

/**
 * Counts the splits, and says what in them could mislead.
 * @param equals For each row, the first row with the same values.
 */
export function reviewSplits(
  { splits, strata, classes }: Pool,
  names: string[],
  equals: Int32Array,
): Pick<Profile, 'splits' | 'warnings'> {
  const counts = Array.from({ length: classes }, zeros);
  const trainedOn = new Uint8Array(splits.length);
  for (let row = 0; row < splits.length; row++) {
    counts[strata[row]!]![splits[row]!]!++;
    if (splits[row] === TRAIN) trainedOn[equals[row]!] = 1;
  }
  let repeated = 0;
  for (let row = 0; row < splits.length; row++)
    if (splits[row] === TEST) repeated += trainedOn[equals[row]!]!;

  const sizes = SPLITS.map((_, split) => counts.reduce((sum, each) => sum + each[split]!, 0));
  const small = names.filter((_, c) => counts[c]!.reduce((a, b) => a + b) < SMALL_CLASS);
  const unseen = names.filter((_, c) => counts[c]![TRAIN] === 0);
  const warnings = [
    repeated > 0 &&
      `Repeated across splits: ${repeated.toLocaleString('en-US')} of ${plural(sizes[TEST]!, 'test row')} also occur in training, which can flatter a model.`,
    small.length > 0 &&
      `Classes with fewer than ${SMALL_CLASS} rows are too small to learn and measure: ${quoteAll(small)}.`,
    unseen.length > 0 &&
      `Classes that training never sees will count as mistakes: ${quoteAll(unseen)}. --hold-out makes them an OOD set.`,
  ];
  return {
    splits: Object.fromEntries(SPLITS.map((split, i) => [split, sizes[i]])) as Profile['splits'],
    warnings: warnings.filter((warning) => warning !== false),
  };
}
