import { seededRandom } from '@credence/contracts';
import { expect, test } from 'vitest';

import {
  calibrate,
  conformalMembers,
  evaluate,
  explanationMetrics,
  thresholdsOf,
  verdictsOf,
} from './index.ts';

const upTo = (n) => Float64Array.from({ length: n }, (_, i) => i + 1);
const operationOf = (calibration, rate) => ({
  calibration,
  operatingPoint: { falseAlarmRate: rate, alpha: rate },
  errorScore: 'doubt',
  oodScore: 'odd',
});

test('unfamiliar comes before ambiguous, and a score at its threshold is accepted', () => {
  const operation = operationOf(
    { scores: { doubt: upTo(19), odd: upTo(19).map((value) => 10 * value) } },
    0.1,
  );
  expect(thresholdsOf(operation)).toEqual({ unfamiliar: 180, ambiguous: 18 });
  expect(verdictsOf({ doubt: [18, 19, 19, 0], odd: [180, 180, 181, 181] }, operation)).toEqual([
    'accept',
    'ambiguous',
    'unfamiliar',
    'unfamiliar',
  ]);
  expect(verdictsOf({ doubt: [18.0001], odd: [180.001] }, operation)).toEqual(['accept']);
});

test('too few calibration rows for the rate give no verdict and no set, never an accept', () => {
  const operation = operationOf(
    { nonconformity: upTo(18), scores: { doubt: upTo(18), odd: upTo(18) } },
    0.05,
  );
  expect([
    verdictsOf({ doubt: [0], odd: [0] }, operation),
    conformalMembers(Float64Array.of(1, 0), operation),
  ]).toEqual([null, null]);
});

test.each([0.02, 0.2])(
  'over random splits, coverage and false alarms average out at a rate of %d, however poor the model',
  (rate) => {
    const random = seededRandom(1);
    const draw = (rows) => {
      const column = () => Float64Array.from({ length: rows }, random.uniform);
      const probabilities = Float64Array.from(
        [...column()].flatMap((p) => [p ** 4, 0.3 * (1 - p ** 4), 0.7 * (1 - p ** 4)]),
      );
      return {
        classes: 3,
        probabilities,
        labels: Int32Array.from({ length: rows }, () => random.below(3)),
        scores: { doubt: column(), odd: column() },
      };
    };
    const splits = Array.from(
      { length: 300 },
      () => evaluate(draw(12), {}, operationOf(calibrate(draw(99)), rate)).metrics,
    );
    const average = (wanted) =>
      splits.reduce((sum, metrics) => sum + metrics.find(({ name }) => name === wanted).value, 0) /
      splits.length;
    const error = 3.5 * Math.sqrt((rate * (1 - rate)) / (300 * 11));
    for (const share of [
      1 - average('coverage'),
      1 - average('aps_coverage'),
      average('false_alarm_rate'),
    ])
      expect(Math.abs(share - rate)).toBeLessThan(error);
  },
);

test('top-k counts a tie as a share, and gives chance and the continuous columns beside it', () => {
  // The perturbed column is first, tied for first, and last.
  const values = Float32Array.of(9, 1, 1, 1, /**/ 5, 5, 0, 0, /**/ 4, 3, 2, 1);
  const metrics = explanationMetrics({ mine: { values } }, Int32Array.of(0, 1, 3), [
    true,
    true,
    false,
    false,
  ]);
  const value = (name, score = 'mine') =>
    metrics.find((each) => each.name === `explanation_${name}` && each.score === score).value;
  expect(['top1', 'top3', 'top5', 'top1_continuous'].map((name) => value(name))).toEqual([
    0.5,
    2 / 3,
    1,
    0.75,
  ]);
  expect(value('top3', 'chance')).toBe(0.75);
});
