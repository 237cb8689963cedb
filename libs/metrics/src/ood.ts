import { auroc, averagePrecision, fprAt95 } from './detection.ts';
import type { Measure } from './measures.ts';
import type { Scores } from './predictions.ts';
import { coarsened, tallier, type Tally } from './ranking.ts';
import { rank, sortRows } from './sorting.ts';
import type { Counts } from './summaries.ts';

export const rowsIn = (scores: Scores): number => Object.values(scores)[0]?.length ?? 0;

/** Tallies familiar rows, followed by OOD rows as the positive class. */
export function oodTallier(
  familiar: Float64Array,
  ood: Float64Array,
  { forAuroc = false } = {},
): (counts: Counts) => Tally {
  const pooled = new Float64Array(familiar.length + ood.length);
  pooled.set(familiar);
  pooled.set(ood, familiar.length);
  const isOod = new Uint8Array(pooled.length).fill(1, familiar.length);
  return tallier(forAuroc ? coarsened(sortRows(pooled), isOod) : rank(pooled), isOod);
}

const rarerSide = (familiar: Float64Array, ood: Float64Array): Measure['rarer'] => ({
  rows: Math.min(familiar.length, ood.length),
  what: 'rows on each side',
});

/** How well each score tells an OOD set from familiar rows. A resample has the familiar rows first. */
export const oodMeasures = (familiar: Scores, ood: Scores): Measure[] =>
  Object.entries(familiar).map(([score, values]) => {
    const tally = oodTallier(values, ood[score]!);
    return {
      names: ['ood_auroc', 'ood_aupr', 'ood_fpr95'],
      score,
      compute(counts) {
        const tallied = tally(counts);
        return [auroc(tallied), averagePrecision(tallied), fprAt95(tallied)];
      },
      rarer: rarerSide(values, ood[score]!),
    };
  });

export function aurocMeasure(familiar: Float64Array, ood: Float64Array): Measure {
  const tally = oodTallier(familiar, ood, { forAuroc: true });
  return {
    names: ['ood_auroc'],
    compute: (counts) => [auroc(tally(counts))],
    rarer: rarerSide(familiar, ood),
  };
}
