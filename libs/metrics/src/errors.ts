import { correlator } from './correlation.ts';
import { auroc } from './detection.ts';
import { proportion, rarerOutcome, unmeasured, type Measure } from './measures.ts';
import { trueClassProbabilities, type LabelledPredictions } from './predictions.ts';
import { coarsened, lossTallier, rank, tallier } from './ranking.ts';
import { augrc, aurc, scaleWithoutOutliers } from './selective.ts';
import { sum } from './summaries.ts';

const SIGMAS = [0.1, 0.2, 0.3, 0.4] as const;

/** How well each score knows the model's own mistakes. */
export function errorMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const rarer = rarerOutcome(sum(wrong), wrong.length);
  const error = trueClassProbabilities(predictions).map((p) => 1 - p);
  const losses = Float64Array.from(wrong);
  const correlate = correlator(error, rank(error));

  return Object.entries(predictions.scores).flatMap(([score, values]): Measure[] => {
    const ranking = rank(values);
    const tally = tallier(coarsened(ranking, wrong), wrong);
    const byScore = lossTallier(ranking, losses);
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
    ];
  });
}

export function sigmaRisks({ scores }: LabelledPredictions, wrong: Uint8Array): Measure[] {
  return Object.entries(scores).flatMap(([score, values]) => {
    const scaled = scaleWithoutOutliers(values);
    return SIGMAS.map((sigma) => {
      const name = `sigma_risk_${sigma}` as const;
      const measure = scaled
        ? proportion(
            name,
            wrong.length,
            (row) => wrong[row] === 1,
            (row) => scaled[row]! < sigma,
          )
        : unmeasured([name], 'Outliers aside, the score is the same on every row.');
      return { ...measure, score };
    });
  });
}
