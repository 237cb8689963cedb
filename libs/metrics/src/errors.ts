import { midranker, pearson } from './correlation.ts';
import { auroc } from './detection.ts';
import { noValue, rarerOutcome, wilson, type Measure, type Result } from './intervals.ts';
import { trueClassProbabilities, type LabelledPredictions } from './predictions.ts';
import { rank, tallier } from './ranking.ts';
import { augrc, aurc, scaleWithoutOutliers } from './selective.ts';
import { sum } from './summaries.ts';

const SIGMAS = [0.1, 0.2, 0.3, 0.4] as const;

/** How well each score knows the model's own mistakes. */
export function errorMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const rarer = rarerOutcome(sum(wrong), wrong.length);
  const error = trueClassProbabilities(predictions).map((p) => 1 - p);
  const errorRanking = rank(error);
  const errorRanks = midranker(errorRanking);

  return Object.entries(predictions.scores).flatMap(([score, values]): Measure[] => {
    const ranking = rank(values);
    const tally = tallier(ranking, wrong);
    const ranks = midranker(ranking);
    // Judged on the ranks, because rounding leaves a constant with a tiny variance.
    const constant = ranking.groups === 1 || errorRanking.groups === 1;
    return [
      {
        names: ['error_auroc', 'aurc', 'augrc'],
        score,
        compute(counts) {
          const tallied = tally(counts);
          return [auroc(tallied), aurc(tallied), augrc(tallied)];
        },
        undefinedBecause: `There are no ${rarer.what}.`,
        rarer,
      },
      {
        names: ['pearson', 'spearman'],
        score,
        compute: (counts) =>
          constant
            ? [NaN, NaN]
            : [pearson(values, error, counts), pearson(ranks(counts), errorRanks(counts), counts)],
        undefinedBecause: `The ${ranking.groups === 1 ? 'score' : 'error'} is the same on every row.`,
        rarer,
      },
    ];
  });
}

export function sigmaRisks({ scores }: LabelledPredictions, wrong: Uint8Array): Result[] {
  return Object.entries(scores).flatMap(([score, values]) => {
    const scaled = scaleWithoutOutliers(values);
    return SIGMAS.map((sigma) => {
      const confident = scaled && wrong.filter((_, row) => scaled[row]! < sigma);
      const estimate = confident
        ? wilson(sum(confident), confident.length)
        : noValue('Outliers aside, the score is the same on every row.');
      return { name: `sigma_risk_${sigma}` as const, score, ...estimate };
    });
  });
}
