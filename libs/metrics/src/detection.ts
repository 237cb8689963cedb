import type { Tally } from './ranking.ts';
import { sum } from './summaries.ts';

// How well a score separates positive rows from negative ones. NaN means that one kind is absent.

/** P(positive > negative) + P(tie) / 2 */
export function auroc({ negatives, positives }: Tally): number {
  let below = 0;
  let total = 0;
  let doubleWins = 0;
  // `| 0` keeps the counts in whole-number registers, which halves the time.
  for (let group = 0; group < positives.length; group++) {
    const positive = positives[group]!;
    const next = (below + negatives[group]!) | 0;
    doubleWins += positive * ((below + next) | 0);
    total = (total + positive) | 0;
    below = next;
  }
  return doubleWins / (2 * total * below);
}

/** Σ Δrecall · precision, lowering the threshold one group at a time. */
export function averagePrecision({ negatives, positives }: Tally): number {
  let caught = 0;
  let flagged = 0;
  let area = 0;
  for (let group = positives.length - 1; group >= 0; group--) {
    caught += positives[group]!;
    flagged += positives[group]! + negatives[group]!;
    if (caught > 0) area += (positives[group]! * caught) / flagged;
  }
  return area / caught;
}

/** The false positive rate at the highest threshold whose true positive rate is at least 95%. */
export function fprAt95({ negatives, positives }: Tally): number {
  const total = sum(positives);
  let caught = 0;
  let falseAlarms = 0;
  for (let group = positives.length - 1; 100 * caught < 95 * total; group--) {
    caught += positives[group]!;
    falseAlarms += negatives[group]!;
  }
  return falseAlarms / sum(negatives);
}
