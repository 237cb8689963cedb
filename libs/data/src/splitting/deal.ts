import { SPLITS } from '@credence/contracts';

export const [TRAIN, TEST] = [SPLITS.indexOf('train'), SPLITS.indexOf('test')];

/** The share of each split, in the order of SPLITS. */
export const TENTHS = [7, 1, 1, 1];

export const zeros = (): number[] => SPLITS.map(() => 0);

/**
 * The split that is furthest below its share once `rows` more are counted.
 * @param turn Rotates the ties, so that many small classes do not all favour one split.
 */
export function neediest(counts: number[], shares: number[], rows: number, turn: number): number {
  const total = counts.reduce((a, b) => a + b, rows);
  const whole = shares.reduce((a, b) => a + b);
  const deficit = (split: number): number => shares[split]! * total - whole * counts[split]!;
  const others = [0, 1, 2].map((i) => 1 + ((i + turn) % 3)).filter((split) => shares[split]! > 0);
  return others.reduce((best, split) => (deficit(split) > deficit(best) ? split : best), TRAIN);
}

/** How many of `fresh` rows each split gets, given the rows that it has. */
export function deal(fresh: number, known: number[], shares: number[], turn: number): number[] {
  const whole = shares.reduce((a, b) => a + b);
  const counts = [...known];
  // Most rows go out in whole rounds. The rest, enough to even out the known ones, go one at a time.
  const rounds = Math.floor(Math.max(0, fresh - whole * Math.max(...known)) / whole);
  for (const [split, share] of shares.entries()) counts[split]! += rounds * share;
  for (let row = rounds * whole; row < fresh; row++) counts[neediest(counts, shares, 1, turn)]!++;
  return counts.map((count, split) => count - known[split]!);
}
