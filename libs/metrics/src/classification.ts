import { auroc } from './detection.ts';
import { proportion, rarerOutcome, type Measure } from './measures.ts';
import {
  columnOf,
  predictedClass,
  probabilitiesOf,
  trueClassProbabilities,
  type LabelledPredictions,
} from './predictions.ts';
import { coarsened, rank, tallier } from './ranking.ts';
import { mean, sum, sumOver } from './summaries.ts';

const ECE_BINS = 15;
const SMALLEST_PROBABILITY = 1e-15;

/** The measures of the predictions themselves, whatever the scores. */
export function predictionMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const sizes = new Int32Array(predictions.classes);
  for (const label of predictions.labels) sizes[label]!++;
  const present = Array.from(sizes.keys()).filter((c) => sizes[c]! > 0);
  const smallestClass = {
    rows: Math.min(...present.map((c) => sizes[c]!)),
    what: 'rows of each class',
  };
  const rarer = rarerOutcome(sum(wrong), wrong.length);
  return [
    proportion('accuracy', wrong.length, (row) => wrong[row] === 0),
    {
      names: ['balanced_accuracy'],
      compute: balancedAccuracy(predictions, wrong),
      rarer: rarer.rows < smallestClass.rows ? rarer : smallestClass,
    },
    {
      names: ['auc'],
      compute: macroAuc(predictions, present),
      undefinedBecause: 'Every row has the same class.',
      rarer: rarer.rows < smallestClass.rows ? rarer : smallestClass,
    },
    { names: ['nll', 'brier'], compute: properScores(predictions), rarer },
    { names: ['ece'], compute: calibrationError(predictions, wrong), rarer },
  ];
}

function balancedAccuracy(
  { classes, labels }: LabelledPredictions,
  wrong: Uint8Array,
): Measure['compute'] {
  const tally = tallier({ groups: classes, groupOf: labels }, wrong);
  return (counts) => {
    const { negatives: right, positives: missed } = tally(counts);
    return [meanOfDefined(Array.from(right, (hits, c) => hits / (hits + missed[c]!)))];
  };
}

function macroAuc(predictions: LabelledPredictions, present: number[]): Measure['compute'] {
  const tallies = present.map((c) => {
    const isClass = Uint8Array.from(predictions.labels, (label) => Number(label === c));
    return tallier(coarsened(rank(columnOf(predictions, c)), isClass), isClass);
  });
  return (counts) => [meanOfDefined(tallies.map((tally) => auroc(tally(counts))))];
}

/** -log p(true class), and Σ_c (p_c - y_c)². */
function properScores(predictions: LabelledPredictions): Measure['compute'] {
  const nll = trueClassProbabilities(predictions).map(
    (p) => -Math.log(Math.max(p, SMALLEST_PROBABILITY)),
  );
  const brier = Float64Array.from(predictions.labels, (label, row) =>
    probabilitiesOf(predictions, row).reduce(
      (total, p, c) => total + (p - Number(c === label)) ** 2,
      0,
    ),
  );
  return (counts) => [mean(nll, counts), mean(brier, counts)];
}

export const confidenceOf = (predictions: LabelledPredictions): Float64Array =>
  Float64Array.from(
    predictions.labels,
    (_, row) => probabilitiesOf(predictions, row)[predictedClass(predictions, row)]!,
  );

export const confidenceBin = (p: number): number =>
  Math.min(Math.floor(p * ECE_BINS), ECE_BINS - 1);

/** Σ_bins |Σ_rows (correct - confidence)| / N */
function calibrationError(predictions: LabelledPredictions, wrong: Uint8Array): Measure['compute'] {
  const confidence = confidenceOf(predictions);
  const gap = confidence.map((p, row) => 1 - wrong[row]! - p);
  const byBin = Map.groupBy(confidence.keys(), (row) => confidenceBin(confidence[row]!));
  const bins = Array.from(byBin.values(), (rows) => Int32Array.from(rows));
  return (counts) => [sum(bins.map((rows) => Math.abs(sumOver(rows, gap, counts)))) / counts.total];
}

/** Classes with no rows take no part in a mean over classes. */
function meanOfDefined(values: number[]): number {
  const defined = values.filter((value) => !Number.isNaN(value));
  return sum(defined) / defined.length;
}
