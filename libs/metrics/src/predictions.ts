import { differ } from './summaries.ts';

/** Each score of each row. Higher means less certain. */
export type Scores = Record<string, Float64Array>;

export const mapScores = <From, To>(
  scores: Record<string, From>,
  change: (values: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(scores).map(([name, values]) => [name, change(values)]));

export interface Scored {
  scores: Scores;
  /** Rows with one number are not independent. */
  groups?: Float64Array | undefined;
}

export interface Predictions extends Scored {
  classes: number;
  /** [rows, classes] */
  probabilities: Float64Array;
}

export interface LabelledPredictions extends Predictions {
  /** The index of each row's true class. */
  labels: Int32Array;
}

export const probabilitiesOf = (predictions: Predictions, row: number): Float64Array =>
  predictions.probabilities.subarray(row * predictions.classes, (row + 1) * predictions.classes);

/** The most probable class. The first wins a tie. */
export function predictedClass({ classes, probabilities: p }: Predictions, row: number): number {
  const start = row * classes;
  let best = start;
  for (let i = start + 1; i < start + classes; i++) if (p[i]! > p[best]!) best = i;
  return best - start;
}

/** 1 for each misclassified row, else 0. */
export function mistakes(predictions: LabelledPredictions): Uint8Array {
  const { labels } = predictions;
  const wrong = new Uint8Array(labels.length);
  for (let row = 0; row < labels.length; row++)
    wrong[row] = differ(predictedClass(predictions, row), labels[row]!);
  return wrong;
}

/** @param values [rows, classes] */
export function ofTrueClass(
  values: Float64Array,
  { classes, labels }: LabelledPredictions,
): Float64Array {
  const found = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) found[row] = values[row * classes + labels[row]!]!;
  return found;
}

export const trueClassProbabilities = (predictions: LabelledPredictions): Float64Array =>
  ofTrueClass(predictions.probabilities, predictions);

/** Orders rows by their contents, so that neither sums nor resamples depend on how they came. */
export function canonicalOrder(leading: ArrayLike<number>[], { scores, groups }: Scored): number[] {
  const columns = [...leading, ...Object.values(scores), ...(groups ? [groups] : [])];
  return Array.from({ length: columns[0]!.length }, (_, row) => row).toSorted((a, b) => {
    let difference = 0;
    for (let i = 0; difference === 0 && i < columns.length; i++)
      difference = columns[i]![a]! - columns[i]![b]!;
    return difference;
  });
}

export const pick = (values: Float64Array, rows: number[]): Float64Array =>
  new Float64Array(rows.length).map((_, i) => values[rows[i]!]!);

export const reordered = ({ scores, groups }: Scored, order: number[]): Scored => ({
  scores: mapScores(scores, (values) => pick(values, order)),
  groups: groups && pick(groups, order),
});

/** Each row's probability of one class. */
export function columnOf({ classes, probabilities }: Predictions, c: number): Float64Array {
  const column = new Float64Array(probabilities.length / classes);
  for (let row = 0; row < column.length; row++) column[row] = probabilities[row * classes + c]!;
  return column;
}

export const orderOfPredictions = (predictions: LabelledPredictions): number[] =>
  canonicalOrder(
    [
      Float64Array.from(predictions.labels),
      ...Array.from({ length: predictions.classes }, (_, c) => columnOf(predictions, c)),
    ],
    predictions,
  );

export function inCanonicalOrder(predictions: LabelledPredictions): LabelledPredictions {
  const { classes, labels } = predictions;
  const order = orderOfPredictions(predictions);
  const probabilities = new Float64Array(predictions.probabilities.length);
  for (const [to, from] of order.entries())
    probabilities.set(probabilitiesOf(predictions, from), to * classes);
  return {
    classes,
    labels: Int32Array.from(order, (row) => labels[row]!),
    probabilities,
    ...reordered(predictions, order),
  };
}
