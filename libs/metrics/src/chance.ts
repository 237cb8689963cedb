import { predictedClass, type LabelledPredictions } from './predictions.ts';
import { sum } from './summaries.ts';

// A classifier that ignores its input has a balanced accuracy of 1 / classes, however uneven they are.

/** The share of the way from chance to perfection that a working classifier goes. */
const LEAST_SKILL = 0.1;
/** In standard errors. */
const LEAST_LEAD = 2;

/** For each true class, how many of its rows were given each class. */
export type Confusion = Int32Array[];

export function confusionOf(predictions: LabelledPredictions): Confusion {
  const { classes, labels } = predictions;
  const confusion = Array.from({ length: classes }, () => new Int32Array(classes));
  for (const [row, label] of labels.entries())
    confusion[label]![predictedClass(predictions, row)]!++;
  return confusion;
}

export const accuracyOf = (confusion: Confusion): number =>
  sum(confusion.map((given, c) => given[c]!)) / sum(confusion.map(sum));

/** Whether the balanced accuracy is not clearly above that of ignoring the input. */
export function isNearChance(confusion: Confusion): boolean {
  if (accuracyOf(confusion) === 1) return false;
  const sizes = confusion.map(sum);
  const present = [...sizes.keys()].filter((c) => sizes[c]! > 0);
  const chance = 1 / (present.length > 1 ? present.length : sizes.length);
  const lead = sum(present.map((c) => confusion[c]![c]! / sizes[c]!)) / present.length - chance;
  // Of each recall, if the same answers were dealt to the rows at random.
  const variances = present.map((c) => {
    const share = sum(confusion.map((given) => given[c]!)) / sum(sizes);
    return (share * (1 - share)) / sizes[c]!;
  });
  const error = Math.sqrt(sum(variances)) / present.length;
  return lead < Math.max(LEAST_SKILL * (1 - chance), LEAST_LEAD * error);
}

/** What each predicted class really is, if reading them so would mend most mistakes. */
export function betterOrder(confusion: Confusion): { meanings: number[]; accuracy: number } | null {
  const cells = confusion
    .flatMap((given, truth) => Array.from(given, (rows, predicted) => ({ truth, predicted, rows })))
    // A change must explain more than one row, or with few rows any answers could be made right.
    .map((cell) => ({ ...cell, rows: cell.rows - Number(cell.truth !== cell.predicted) }))
    .toSorted((a, b) => b.rows - a.rows);
  const meanings = confusion.map(() => -1);
  const taken = new Set<number>();
  let explained = 0;
  for (const { truth, predicted, rows } of cells) {
    if (meanings[predicted] !== -1 || taken.has(truth)) continue;
    meanings[predicted] = truth;
    taken.add(truth);
    explained += rows;
  }
  const sources = meanings.map((_, c) => meanings.indexOf(c));
  const mended = confusion.map((given) => given.map((_, c) => given[sources[c]!]!));
  const left = 1 - explained / sum(confusion.map(sum));
  return left < (1 - accuracyOf(confusion)) / 2 && !isNearChance(mended)
    ? { meanings, accuracy: accuracyOf(mended) }
    : null;
}
