import type { Operation } from '../calibration.ts';
import { correlator } from '../correlation.ts';
import type { Measure } from '../measures.ts';
import { canonicalOrder, pick, reordered, type Scores } from '../predictions.ts';
import { lossTallier } from '../ranking.ts';
import { report, type Report } from '../report.ts';
import { aurc, ause } from '../selective.ts';
import { rank } from '../sorting.ts';
import { mean, varianceOf } from '../summaries.ts';
import { uce } from '../uce.ts';
import { intervalColumns, intervalMeasures } from './conformal.ts';
import { absoluteErrors, type LabelledNumbers } from './numbers.ts';

/** Of the labels' own variance, so that the floor follows their unit. */
const SMALLEST_VARIANCE = 1e-12;

type Part = Omit<Measure, 'rarer'>;

/** Every metric and curve of a regressor. Each set needs a row. */
export function evaluateRegression(
  unordered: LabelledNumbers,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const { targets, values } = unordered;
  const order = canonicalOrder([targets, values], unordered);
  const numbers = {
    targets: pick(targets, order),
    values: pick(values, order),
    ...reordered(unordered, order),
  };
  const errors = absoluteErrors(numbers);
  const own = numberMeasures(numbers, errors, operation.errorScore);
  return report(
    [...own, ...intervalMeasures(intervalColumns(numbers, operation), operation)],
    { ...numbers, errors, work: errors.length * own.length },
    oodSets,
    operation,
  );
}

export function numberMeasures(
  numbers: LabelledNumbers,
  errors: Float64Array,
  errorScore: string,
): Measure[] {
  const squared = errors.map((error) => error ** 2);
  const floor = SMALLEST_VARIANCE * (varianceOf(numbers.targets) || 1);
  const nll = numbers.scores[errorScore]!.map((predicted, row) => {
    const variance = Math.max(floor, predicted);
    return (Math.log(2 * Math.PI * variance) + squared[row]! / variance) / 2;
  });
  const parts: Part[] = [
    {
      names: ['rmse', 'mae', 'nll'],
      compute: (counts) => [
        Math.sqrt(mean(squared, counts)),
        mean(errors, counts),
        mean(nll, counts),
      ],
    },
    ...scoreMeasures(numbers.scores, errors, squared),
  ];
  const rarer = { rows: errors.length, what: 'rows' };
  return parts.map((part) => ({ ...part, rarer, amounts: true }));
}

/** How well each score knows the size of the error. */
function scoreMeasures(scores: Scores, errors: Float64Array, squared: Float64Array): Part[] {
  const errorRanking = rank(errors);
  const byError = lossTallier(errorRanking, errors);
  const correlate = correlator(errors, errorRanking);
  return Object.entries(scores).flatMap(([score, values]): Part[] => {
    const ranking = rank(values);
    const byScore = lossTallier(ranking, errors);
    const gap = uce(values, squared);
    return [
      { ...correlate(values, ranking), score },
      {
        names: ['aurc', 'ause', 'uce'],
        score,
        compute(counts) {
          const area = aurc(byScore(counts));
          return [area, ause(area, aurc(byError(counts))), gap(counts)];
        },
      },
    ];
  });
}
