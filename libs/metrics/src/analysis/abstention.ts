import type { Rung } from '@credence/contracts';

import { mistakes, type LabelledPredictions } from '../predictions.ts';
import { tallier } from '../ranking.ts';
import { rank } from '../sorting.ts';
import { eachOnce, sum } from '../summaries.ts';

// Angelopoulos et al., "Learn then Test", 2021: each threshold is a hypothesis about its error rate.

const RUNGS = 100;
/** Each start gets an equal share of the risk of being wrong. */
const STARTS = 10;

/** What up to 100 thresholds on the error score accept of the calibration rows, and get wrong. */
export function ladderOf(
  calibration: LabelledPredictions,
  errorScore: string,
  keys: string[],
): Rung[] {
  const scores = calibration.scores[errorScore]!;
  const ranking = rank(scores);
  const counts = eachOnce(scores.length);
  const { groups } = calibration;
  if (groups) {
    // The test needs independent rows, so each group gives one, picked by its key alone.
    const byKey = [...keys.keys()].toSorted((a, b) => (keys[a]! < keys[b]! ? -1 : 1));
    counts.fill(0);
    for (const row of new Map(byKey.map((each) => [groups[each], each])).values()) counts[row] = 1;
    counts.total = sum(counts);
  }
  const { negatives, positives } = tallier(ranking, mistakes(calibration))(counts);
  const thresholds = new Float64Array(ranking.groups);
  for (const [row, group] of ranking.groupOf.entries()) thresholds[group] = scores[row]!;

  const step = counts.total / RUNGS;
  const rungs: Rung[] = [];
  for (let group = 0, accepted = 0, wrong = 0; group < ranking.groups; group++) {
    const before = accepted;
    accepted += negatives[group]! + positives[group]!;
    wrong += positives[group]!;
    if (Math.floor(accepted / step + 1e-9) > Math.floor(before / step + 1e-9))
      rungs.push({ threshold: thresholds[group]!, accepted, wrong });
  }
  return rungs;
}

/** P(Binomial(trials, rate) ≤ successes) */
export function binomialTail(successes: number, trials: number, rate: number): number {
  let total = 0;
  for (let k = 0, log = trials * Math.log1p(-rate); k <= Math.min(successes, trials); k++) {
    total += Math.exp(log);
    log += Math.log(((trials - k) / (k + 1)) * (rate / (1 - rate)));
  }
  return total;
}

/**
 * The highest rung at which new rows' error rate is, with this confidence, at most the target.
 * Undefined if there is none.
 */
export function certify(ladder: Rung[], target: number, confidence: number): Rung | undefined {
  // The row that sets a threshold is no fair draw from below it, so one right row is not counted.
  const holds = ({ accepted, wrong }: Rung): boolean =>
    binomialTail(wrong, accepted - 1, target) <= (1 - confidence) / STARTS;
  let best = -1;
  for (let start = 1; start <= STARTS; start++) {
    // From each start, testing goes up until the first failure.
    let at = Math.ceil((start * ladder.length) / STARTS) - 1;
    while (at in ladder && holds(ladder[at]!)) best = Math.max(best, at++);
  }
  return ladder[best];
}
