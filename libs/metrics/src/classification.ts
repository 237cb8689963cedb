import { auroc } from './detection.ts';
import { proportion, rarerOutcome, type Measure } from './measures.ts';
import { columnOf, predictedClass, type LabelledPredictions } from './predictions.ts';
import { coarsened, tallier } from './ranking.ts';
import { sortRows } from './sorting.ts';
import { differ, mean, sum } from './summaries.ts';

const ECE_BINS = 15;
const SMALLEST_PROBABILITY = 1e-15;

/** The measures of the predictions themselves, whatever the scores. */
export function predictionMeasures(predictions: LabelledPredictions, wrong: Uint8Array): Measure[] {
  const sizes = new Int32Array(predictions.classes);
  for (let row = 0; row < wrong.length; row++) sizes[predictions.labels[row]!]!++;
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
  const { labels } = predictions;
  const tallies = present.map((c) => {
    const isClass = new Uint8Array(labels.length);
    for (let row = 0; row < labels.length; row++) isClass[row] = 1 - differ(labels[row]!, c);
    return tallier(coarsened(sortRows(columnOf(predictions, c)), isClass), isClass);
  });
  return (counts) => [meanOfDefined(tallies.map((tally) => auroc(tally(counts))))];
}

/** -log p(true class), and Σ_c (p_c - y_c)². */
function properScores({ classes, labels, probabilities }: LabelledPredictions): Measure['compute'] {
  const [nll, brier] = [new Float64Array(labels.length), new Float64Array(labels.length)];
  for (let row = 0; row < labels.length; row++) {
    nll[row] = -Math.log(
      Math.max(probabilities[row * classes + labels[row]!]!, SMALLEST_PROBABILITY),
    );
    let squares = 0;
    for (let c = 0; c < classes; c++) {
      const gap = probabilities[row * classes + c]! - (1 - differ(c, labels[row]!));
      squares += gap * gap;
    }
    brier[row] = squares;
  }
  return (counts) => [mean(nll, counts), mean(brier, counts)];
}

export function confidenceOf(predictions: LabelledPredictions): Float64Array {
  const { classes, labels, probabilities } = predictions;
  const confidence = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++)
    confidence[row] = probabilities[row * classes + predictedClass(predictions, row)]!;
  return confidence;
}

export const confidenceBin = (p: number): number =>
  Math.min(Math.floor(p * ECE_BINS), ECE_BINS - 1);

/** Σ_bins |Σ_rows (correct - confidence)| / N */
function calibrationError(predictions: LabelledPredictions, wrong: Uint8Array): Measure['compute'] {
  const gaps = confidenceOf(predictions);
  const bins = new Uint8Array(gaps.length);
  for (let row = 0; row < gaps.length; row++) {
    bins[row] = confidenceBin(gaps[row]!);
    gaps[row] = 1 - wrong[row]! - gaps[row]!;
  }
  return (counts) => {
    const sums = new Float64Array(ECE_BINS);
    for (let row = 0; row < gaps.length; row++) sums[bins[row]!]! += counts[row]! * gaps[row]!;
    return [sum(sums.map(Math.abs)) / counts.total];
  };
}

/** Classes with no rows take no part in a mean over classes. */
function meanOfDefined(values: number[]): number {
  const defined = values.filter((value) => !Number.isNaN(value));
  return sum(defined) / defined.length;
}
