import type { RiskCoverageCurve, ScoreHistogram } from '@credence/contracts';

import { lossTallier } from './ranking.ts';
import { rank } from './sorting.ts';
import { eachOnce, quantile } from './summaries.ts';

const CURVE_POINTS = 200;
const BINS = 40;

/** The mean loss among the most certain rows, at evenly spaced coverages. Ties are as in AURC. */
export function riskCoverage(
  scores: Float64Array,
  loss: Float64Array,
): Omit<RiskCoverageCurve, 'score'> {
  const rows = scores.length;
  const { sizes, losses } = lossTallier(rank(scores), loss)(eachOnce(rows));
  const cumulative = [0];
  for (let group = 0; group < sizes.length; group++) {
    const size = sizes[group]!;
    const before = cumulative.at(-1)!;
    for (let k = 1; k <= size; k++) cumulative.push(before + (k * losses[group]!) / size);
  }
  const length = Math.min(rows, CURVE_POINTS);
  const accepted = Array.from({ length }, (_, i) => Math.round(((i + 1) * rows) / length));
  return {
    coverage: accepted.map((k) => k / rows),
    risk: accepted.map((k) => cumulative[k]! / k),
  };
}

/** Both sets on the same bins, which are logarithmic when linear ones would crowd one set into a few. */
export function histogram(
  familiar: Float64Array,
  ood: Float64Array,
): Omit<ScoreHistogram, 'score' | 'ood'> {
  const sets = [familiar.toSorted(), ood.toSorted()];
  const at = (share: number): number[] => sets.map((sorted) => quantile(sorted, share));
  const low = Math.min(...at(0.005));
  const high = Math.max(...at(0.995));
  const logarithmic = low >= 0 && Math.min(...at(0.5)) < high / 10;

  const scale = logarithmic ? Math.log : (value: number) => value;
  const start = scale(logarithmic ? Math.max(low, high * 1e-8) : low);
  const width = (scale(high) - start || 1) / BINS;
  const shares = (values: Float64Array): number[] => {
    const counts = new Int32Array(BINS);
    for (const value of values) {
      const bin = Math.floor((scale(Math.max(value, low)) - start) / width);
      counts[Math.max(0, Math.min(BINS - 1, bin))]!++;
    }
    return Array.from(counts, (count) => count / values.length);
  };
  const edges = Array.from({ length: BINS + 1 }, (_, i) => start + i * width);
  return {
    logarithmic,
    edges: logarithmic ? edges.map(Math.exp) : edges,
    inDistribution: shares(familiar),
    outOfDistribution: shares(ood),
  };
}
