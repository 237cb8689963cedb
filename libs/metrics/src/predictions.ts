/** Each score of each row. Higher means less certain. */
export type Scores = Record<string, Float64Array>;

export const mapScores = <From, To>(
  scores: Record<string, From>,
  change: (values: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(scores).map(([name, values]) => [name, change(values)]));

export interface Predictions {
  classes: number;
  /** [rows, classes] */
  probabilities: Float64Array;
  scores: Scores;
}

export interface LabelledPredictions extends Predictions {
  /** The index of each row's true class. */
  labels: Int32Array;
}

export const probabilitiesOf = (predictions: Predictions, row: number): Float64Array =>
  predictions.probabilities.subarray(row * predictions.classes, (row + 1) * predictions.classes);

/** The most probable class. The first wins a tie. */
export function predictedClass(predictions: Predictions, row: number): number {
  const p = probabilitiesOf(predictions, row);
  let best = 0;
  for (let c = 1; c < p.length; c++) if (p[c]! > p[best]!) best = c;
  return best;
}

/** 1 for each misclassified row, else 0. */
export const mistakes = (predictions: LabelledPredictions): Uint8Array =>
  Uint8Array.from(predictions.labels, (label, row) =>
    Number(predictedClass(predictions, row) !== label),
  );

/** @param values [rows, classes] */
export const ofTrueClass = (
  values: Float64Array,
  { classes, labels }: LabelledPredictions,
): Float64Array => Float64Array.from(labels, (label, row) => values[row * classes + label]!);

export const trueClassProbabilities = (predictions: LabelledPredictions): Float64Array =>
  ofTrueClass(predictions.probabilities, predictions);

/** Sorts rows by their contents, so that neither sums nor resamples depend on their order. */
export function inCanonicalOrder(predictions: LabelledPredictions): LabelledPredictions {
  const { classes, labels, probabilities, scores } = predictions;
  const columns = Object.values(scores);
  const order = Array.from(labels.keys()).toSorted((a, b) => {
    let difference = labels[a]! - labels[b]!;
    for (let c = 0; difference === 0 && c < classes; c++) {
      difference = probabilities[a * classes + c]! - probabilities[b * classes + c]!;
    }
    for (const column of columns) difference ||= column[a]! - column[b]!;
    return difference;
  });
  const sorted = new Float64Array(probabilities.length);
  for (const [to, from] of order.entries()) {
    sorted.set(probabilitiesOf(predictions, from), to * classes);
  }
  return {
    classes,
    labels: Int32Array.from(order, (row) => labels[row]!),
    probabilities: sorted,
    scores: mapScores(scores, (values) => Float64Array.from(order, (row) => values[row]!)),
  };
}

/** The same for rows of plain numbers: gives what puts a column in the order of these ones. */
export function canonicalSorter(columns: Float64Array[]): (column: Float64Array) => Float64Array {
  const order = Array.from(columns[0]!.keys()).toSorted((a, b) => {
    let difference = 0;
    for (const column of columns) difference ||= column[a]! - column[b]!;
    return difference;
  });
  return (column) => Float64Array.from(order, (row) => column[row]!);
}
