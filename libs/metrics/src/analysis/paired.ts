import type { Estimate } from '@credence/contracts';

import { bootstrap, type Drawn } from '../bootstrap.ts';
import type { MetricDefinition } from '../definitions.ts';
import { effectiveRows, noValue, Z } from '../intervals.ts';
import { aurocMeasure, oodMeasures, rowsIn } from '../ood.ts';
import { resamplesFor } from '../resampling.ts';
import { varianceOf } from '../summaries.ts';
import { caughtMeasure } from '../verdicts.ts';
import { measuresOf, type Judged, type Outcomes } from './outcomes.ts';

// Two versions whose rows are in one order get the same resamples. Each can then be drawn by itself,
// once, and paired with any other by a subtraction.

export function drawFamiliar(outcomes: Outcomes): Drawn[] {
  const rows = rowsIn(outcomes.scores);
  const work = outcomes.task === 'classification' ? outcomes.probabilities.length : 3 * rows;
  return bootstrap(measuresOf(outcomes), [{ rows, groups: outcomes.groups }], resamplesFor(work));
}

export function drawOod({ scores, groups, oodScore }: Judged, ood: Judged): Drawn[] {
  const [inside, outside] = [rowsIn(scores), rowsIn(ood.scores)];
  const resamples = resamplesFor(inside + outside);
  const caught = ood.verdicts ? [caughtMeasure(ood.verdicts, oodScore)] : [];
  return [
    ...bootstrap(
      oodMeasures({ [oodScore]: scores[oodScore]! }, ood.scores),
      [{ rows: inside, groups }, { rows: outside }],
      resamples,
    ),
    ...bootstrap(caught, [{ rows: outside }], resamples),
  ];
}

/** The AUROC alone of several altered copies of the same rows, which share their resamples. */
export function drawShifts({ scores, groups, oodScore }: Judged, shifts: Judged[]): Drawn[] {
  const rows = rowsIn(scores);
  const measures = shifts.map((shift) => ({
    ...aurocMeasure(scores[oodScore]!, shift.scores[oodScore]!),
    score: oodScore,
  }));
  return bootstrap(measures, [{ rows, groups }, { rows }], resamplesFor(2 * rows));
}

export interface Difference extends Estimate {
  /** Two-sided, for no difference. */
  p: number | null;
}

export const noDifference = (reason: string): Difference => ({ ...noValue(reason), p: null });

/** A version's value less its baseline's. The interval is normal, as 1,000 percentiles cannot show a small p. */
export function differenceOf(version: Drawn, baseline: Drawn): Difference {
  const value = version.value - baseline.value;
  const reason = [version, baseline].find((each) => Number.isNaN(each.value))?.reason;
  if (reason) return noDifference(reason);
  const doubt = version.reason ?? baseline.reason;
  if (doubt) return { ...noDifference(doubt), value };
  const gaps = finiteGaps(version.draws, baseline.draws);
  const error = Math.sqrt(varianceOf(gaps) + unseen(version) + unseen(baseline));
  const p = value === 0 ? 1 : normalTails(Math.abs(value) / error);
  return { value, low: value - Z * error, high: value + Z * error, reason: null, p };
}

/** A loop, as a comparison of 20 versions has a million of these. */
function finiteGaps(own: Float64Array, theirs: Float64Array): Float64Array {
  const gaps = new Float64Array(own.length);
  let count = 0;
  for (let i = 0; i < own.length; i++) {
    gaps[count] = own[i]! - theirs[i]!;
    if (Number.isFinite(gaps[count])) count++;
  }
  return gaps.subarray(0, count);
}

/** The variance of one more row that goes the other way. Without it, two perfect results would be known to be equal. */
const unseen = (drawn: Drawn): number =>
  drawn.proportion || (!drawn.amounts && [0, 1].includes(drawn.value))
    ? effectiveRows(drawn) ** -2
    : 0;

/** P(|N(0, 1)| > z), by the series 1 - 2φ(z) Σ z^(2n + 1) / (2n + 1)!! */
export function normalTails(z: number): number {
  if (z > 8) return 0;
  let total = 0;
  for (let n = 1, term = z; total + term !== total; n += 2, term *= z ** 2 / n) total += term;
  return Math.max(0, 1 - total * Math.sqrt(2 / Math.PI) * Math.exp(-(z ** 2) / 2));
}

export interface Paired extends Difference {
  adjustedP: number | null;
  /** Null for a metric that is neither better high nor low. */
  verdict: 'BETTER' | 'WORSE' | 'NOT_DISTINGUISHABLE' | null;
}

/** The verdicts on one version's differences. If it equals its baseline, any is wrong at most 5% of the time. */
export function judgeDifferences(
  differences: Difference[],
  better: MetricDefinition['better'][],
): Paired[] {
  const tested = differences.filter(({ p }, i) => p !== null && better[i] !== 'target');
  const adjusted = holm(tested.map(({ p }) => p!));
  return differences.map((difference, i) => {
    const adjustedP = adjusted[tested.indexOf(difference)] ?? null;
    if (better[i] === 'target' || difference.value === null)
      return { ...difference, adjustedP, verdict: null };
    if (adjustedP === null || adjustedP >= 0.05)
      return { ...difference, adjustedP, verdict: 'NOT_DISTINGUISHABLE' };
    const verdict = difference.value > 0 === (better[i] === 'higher') ? 'BETTER' : 'WORSE';
    return { ...difference, adjustedP, verdict };
  });
}

/** Holm's step-down correction. */
export function holm(ps: number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  for (const [place, i] of [...ps.keys()].toSorted((a, b) => ps[a]! - ps[b]!).entries())
    adjusted[i] = highest = Math.min(1, Math.max(highest, (ps.length - place) * ps[i]!));
  return adjusted;
}
