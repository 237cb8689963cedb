import { correlator } from './correlation.ts';
import { auroc } from './detection.ts';
import {
  counterOf,
  counterOfFirst,
  rarerOutcome,
  ratio,
  unmeasured,
  type Measure,
} from './measures.ts';
import { trueClassProbabilities, type LabelledPredictions } from './predictions.ts';
import { coarsened, lossTallier, tallier } from './ranking.ts';
import { augrc, aurc, rangeWithoutOutliers } from './selective.ts';
import { rank, rankingOf, sortRows } from './sorting.ts';
import { countLeading, sum } from './summaries.ts';

const SIGMAS = [0.1, 0.2, 0.3, 0.4] as const;

/** How well each score knows the model's own mistakes. */
export function errorMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const mistakes = sum(wrong);
  const rarer = rarerOutcome(mistakes, wrong.length);
  const error = trueClassProbabilities(predictions);
  for (let row = 0; row < error.length; row++) error[row] = 1 - error[row]!;
  const correlate = correlator(error, rank(error));

  return Object.entries(predictions.scores).flatMap(([score, values]): Measure[] => {
    const sorted = sortRows(values);
    const ranking = rankingOf(sorted);
    const tally = tallier(coarsened(sorted, wrong), wrong);
    const byScore = lossTallier(ranking, wrong);
    const missed = flagged(sorted.order, wrong, mistakes);
    return [
      {
        names: ['error_auroc', 'aurc', 'augrc'],
        score,
        compute(counts) {
          const tallied = tally(counts);
          const area = auroc(tallied);
          return [area, aurc(byScore(counts)), augrc(area, sum(tallied.positives) / counts.total)];
        },
        undefinedBecause: `There are no ${rarer.what}.`,
        rarer,
      },
      { ...correlate(values, ranking), score, rarer },
      ...sigmaRisks(values, sorted.order, missed).map((each) => Object.assign(each, { score })),
    ];
  });
}

/**
 * The error rate where the score, min-max scaled without its outliers, is below each σ.
 * @param order The rows by rising score, and `missed` the misclassified ones likewise.
 */
function sigmaRisks(scores: Float64Array, order: Int32Array, missed: Int32Array): Measure[] {
  const [min, max] = rangeWithoutOutliers(scores, order);
  return SIGMAS.map((sigma) => {
    const name = `sigma_risk_${sigma}` as const;
    if (!(max > min))
      return unmeasured([name], 'Outliers aside, the score is the same on every row.');
    const isBelow = (row: number): boolean => (scores[row]! - min) / (max - min) < sigma;
    const rows = countLeading(order, isBelow);
    const hits = counterOf(missed.subarray(0, countLeading(missed, isBelow)));
    return ratio(name, hits, counterOfFirst(order, rows), rows);
  });
}

/** The flagged rows, in this order. */
function flagged(order: Int32Array, flags: Uint8Array, total: number): Int32Array {
  const found = new Int32Array(total);
  for (let at = 0, count = 0; count < found.length; at++)
    if (flags[order[at]!]) found[count++] = order[at]!;
  return found;
}
