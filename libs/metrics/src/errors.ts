import { correlator } from './correlation.ts';
import { auroc } from './detection.ts';
import { proportion, rarerOutcome, unmeasured, type Measure } from './measures.ts';
import { trueClassProbabilities, type LabelledPredictions } from './predictions.ts';
import { coarsened, lossTallier, tallier } from './ranking.ts';
import { augrc, aurc, scaleWithoutOutliers } from './selective.ts';
import { rank } from './sorting.ts';
import { sum } from './summaries.ts';

const SIGMAS = [0.1, 0.2, 0.3, 0.4] as const;

/** How well each score knows the model's own mistakes. */
export function errorMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const rarer = rarerOutcome(sum(wrong), wrong.length);
  const error = trueClassProbabilities(predictions);
  for (let row = 0; row < error.length; row++) error[row] = 1 - error[row]!;
  const losses = new Float64Array(wrong);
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
      ...sigmaRisks(scaleWithoutOutliers(values, ranking), wrong).map((each) =>
        Object.assign(each, { score }),
      ),
    ];
  });
}

const sigmaRisks = (scaled: Float64Array | undefined, wrong: Uint8Array): Measure[] =>
  SIGMAS.map((sigma) => {
    const name = `sigma_risk_${sigma}` as const;
    if (!scaled) return unmeasured([name], 'Outliers aside, the score is the same on every row.');
    return proportion(
      name,
      wrong.length,
      (row) => wrong[row] === 1,
      (row) => scaled[row]! < sigma,
    );
  });
