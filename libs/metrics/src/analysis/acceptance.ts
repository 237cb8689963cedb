import { sortRows } from '../sorting.ts';
import { countLeading } from '../summaries.ts';

const STEPS = 100;

/** What a threshold on a score does, at each hundredth of the familiar rows. */
export interface Acceptance {
  thresholds: number[];
  /** More than that hundredth where scores tie. */
  accepted: number[];
  /** The mean loss of the accepted rows. */
  error: number[];
}

const countsUpTo = (sorted: ArrayLike<number>, thresholds: number[]): number[] =>
  thresholds.map((threshold) => countLeading(sorted, (score) => score <= threshold));

export const sharesAccepted = (scores: Float64Array, thresholds: number[]): number[] =>
  countsUpTo(scores.toSorted(), thresholds).map((count) => count / scores.length);

export function acceptanceOf(scores: Float64Array, losses: ArrayLike<number>): Acceptance {
  const order = [...sortRows(scores).order];
  const sorted = order.map((row) => scores[row]!);
  let total = 0;
  const totals = order.map((row) => (total += losses[row]!));
  const thresholds = Array.from(
    { length: STEPS },
    (_, step) => sorted[Math.ceil(((step + 1) * sorted.length) / STEPS) - 1]!,
  );
  const counts = countsUpTo(sorted, thresholds);
  return {
    thresholds,
    accepted: counts.map((count) => count / sorted.length),
    error: counts.map((count) => totals[count - 1]! / count),
  };
}
