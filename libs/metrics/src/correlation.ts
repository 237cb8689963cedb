import type { Measure } from './measures.ts';
import type { Ranking } from './sorting.ts';
import type { Counts } from './summaries.ts';

/** In one pass. Sums are taken from the first row's values, which keeps their rounding small. */
export function pearson(x: Float64Array, y: Float64Array, counts: Counts): number {
  const x0 = x[0]!;
  const y0 = y[0]!;
  let sx = 0;
  let sy = 0;
  let xy = 0;
  let xx = 0;
  let yy = 0;
  for (let i = 0; i < x.length; i++) {
    const dx = x[i]! - x0;
    const dy = y[i]! - y0;
    const wx = counts[i]! * dx;
    const wy = counts[i]! * dy;
    sx += wx;
    sy += wy;
    xy += wx * dy;
    xx += wx * dx;
    yy += wy * dy;
  }
  const n = counts.total;
  const spread = Math.sqrt(xx - (sx * sx) / n) * Math.sqrt(yy - (sy * sy) / n);
  return Math.max(-1, Math.min(1, (xy - (sx * sy) / n) / spread));
}

/** Twice each row's rank in a resample; tied rows share their mean rank. Overwrites its previous result. */
function midranker({ groups, groupOf }: Ranking): (counts: Counts) => Float64Array {
  const byGroup = new Int32Array(groups);
  const byRow = new Float64Array(groupOf.length);
  return (counts) => {
    byGroup.fill(0);
    for (let row = 0; row < groupOf.length; row++) byGroup[groupOf[row]!]! += counts[row]!;
    for (let group = 0, below = 0; group < groups; group++) {
      const next = (below + byGroup[group]!) | 0;
      byGroup[group] = below + next;
      below = next;
    }
    for (let row = 0; row < groupOf.length; row++) byRow[row] = byGroup[groupOf[row]!]!;
    return byRow;
  };
}

/** Makes the measure of a score's correlations with these errors. */
export function correlator(
  errors: Float64Array,
  errorRanking: Ranking,
): (values: Float64Array, ranking: Ranking) => Omit<Measure, 'rarer'> {
  const errorRanks = midranker(errorRanking);
  return (values, ranking) => {
    const ranks = midranker(ranking);
    // Judged on the ranks, because rounding leaves a constant with a tiny variance.
    const constant = ranking.groups === 1 || errorRanking.groups === 1;
    return {
      names: ['pearson', 'spearman'],
      compute: (counts) =>
        constant
          ? [NaN, NaN]
          : [pearson(values, errors, counts), pearson(ranks(counts), errorRanks(counts), counts)],
      undefinedBecause: `The ${ranking.groups === 1 ? 'score' : 'error'} is the same on every row.`,
    };
  };
}
