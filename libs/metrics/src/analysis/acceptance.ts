const STEPS = 100;

/** What a threshold on a score does, at each hundredth of the familiar rows. */
export interface Acceptance {
  thresholds: number[];
  /** More than that hundredth where scores tie. */
  accepted: number[];
  /** The mean loss of the accepted rows. */
  error: number[];
}

/** How many of some sorted values are at most each of some rising thresholds. */
function countsUpTo(sorted: ArrayLike<number>, thresholds: number[]): number[] {
  let count = 0;
  return thresholds.map((threshold) => {
    while (count < sorted.length && sorted[count]! <= threshold) count++;
    return count;
  });
}

export const sharesAccepted = (scores: Float64Array, thresholds: number[]): number[] =>
  countsUpTo(scores.toSorted(), thresholds).map((count) => count / scores.length);

export function acceptanceOf(scores: Float64Array, losses: ArrayLike<number>): Acceptance {
  const order = Array.from(scores.keys()).toSorted((a, b) => scores[a]! - scores[b]!);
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
