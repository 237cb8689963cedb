import { auroc, averagePrecision, fprAt95 } from './detection.ts';
import { bootstrap, resamplesFor, type Measure, type Result } from './intervals.ts';
import type { Scores } from './predictions.ts';
import { rank, tallier } from './ranking.ts';

/** How well each score tells an OOD set, the positive class, from familiar rows. */
export function oodResults(familiar: Scores, ood: Scores): Result[] {
  const [inside = 0, outside = 0] = [familiar, ood].map((set) => Object.values(set)[0]?.length);
  const isOod = new Uint8Array(inside + outside).fill(1, inside);
  const rarer = { rows: Math.min(inside, outside), what: 'rows on each side' };

  const measures = Object.entries(familiar).map(([score, values]): Measure => {
    // Sorted, so that the resamples do not depend on the order of the rows.
    const pooled = new Float64Array(inside + outside);
    pooled.set(values.toSorted());
    pooled.set(ood[score]!.toSorted(), inside);
    const tally = tallier(rank(pooled), isOod);
    return {
      names: ['ood_auroc', 'ood_aupr', 'ood_fpr95'],
      score,
      compute(counts) {
        const tallied = tally(counts);
        return [auroc(tallied), averagePrecision(tallied), fprAt95(tallied)];
      },
      rarer,
    };
  });
  return bootstrap(measures, [inside, outside], resamplesFor(isOod.length * measures.length));
}
