import { seededRandom } from '@credence/contracts';

import {
  orderOfPredictions,
  probabilitiesOf,
  type LabelledPredictions,
  type Predictions,
} from './predictions.ts';

// How ill each class fits each row: [rows, classes]. A conformal set holds the classes within a threshold.

/** 1 - p, which gives the smallest sets on average (LAC). */
export function leastAmbiguousScores({
  probabilities,
}: Pick<Predictions, 'probabilities'>): Float64Array {
  const scores = new Float64Array(probabilities.length);
  for (let i = 0; i < scores.length; i++) scores[i] = 1 - probabilities[i]!;
  return scores;
}

/** The probability of all likelier classes, and a random share of the class's own. Sets then grow on hard rows (APS). */
export function adaptiveScores(predictions: LabelledPredictions, seed: number): Float64Array {
  const { classes, probabilities } = predictions;
  const random = seededRandom(seed);
  const scores = new Float64Array(probabilities.length);
  const order = Array.from({ length: classes }, (_, c) => c);
  for (const row of orderOfPredictions(predictions)) {
    const p = probabilitiesOf(predictions, row);
    const share = random.uniform();
    let likelier = 0;
    order.sort((a, b) => p[b]! - p[a]! || a - b);
    for (const c of order) {
      scores[row * classes + c] = likelier + share * p[c]!;
      likelier += p[c]!;
    }
  }
  return scores;
}
