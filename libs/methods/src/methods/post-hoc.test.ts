import { tf, toTensor } from '@credence/compute';
import { seededRandom } from '@credence/contracts';
import { expect, test } from 'vitest';

import { postHocMethod } from '../catalogue.ts';

const arrayOf = (rows) => ({
  shape: [rows.length, rows[0].length],
  values: Float32Array.from(rows.flat()),
});
const repeat = (length, make) => Array.from({ length }, (_, i) => make(i));
const oneHot = (c) => [Number(c === 0), Number(c === 1)];

/** Fits on what a base is said to have given, then scores these rows. */
function scored(name, seen, { features = [[0]], logits = features.map(() => [1, 0]) }, given = {}) {
  const method = postHocMethod(name, 'classification');
  const options = method.options.parse(given);
  const fitted = method.fit?.({
    observe: () =>
      Object.fromEntries(Object.entries(seen).map(([key, rows]) => [key, arrayOf(rows)])),
    options,
  }).weights;
  const base = { outputs: tf.tensor(logits), features: () => tf.tensor(features) };
  const prediction = method.predict(base, (key) => toTensor(fitted[key]), options);
  return {
    fitted,
    logits: prediction.outputs?.arraySync(),
    scores: Object.values(prediction.scores)[0]().arraySync(),
  };
}

test('energy is -log Σ exp', () => {
  expect(
    scored(
      'energy',
      {},
      {
        logits: [
          [0, 0],
          [100, 0],
        ],
      },
    ).scores,
  ).toEqual([expect.closeTo(-Math.LN2, 6), -100]);
});

test('k-NN measures to the k-th nearest direction, or to the last if there are fewer', () => {
  const seen = {
    features: [
      [5, 0],
      [0, 2],
      [-1, 0],
    ],
  };
  const distances = [1, 2, 50].map(
    (k) => scored('knn', seen, { features: [[9, 0]] }, { k }).scores[0],
  );
  expect(distances).toEqual([0, Math.SQRT2, 2].map((distance) => expect.closeTo(distance, 3)));
});

test('relative Mahalanobis ignores a direction that all classes share', () => {
  const { normal } = seededRandom(1);
  const seen = {
    features: repeat(4000, (i) => [normal() + (i % 2 ? 3 : -3), normal()]),
    labels: repeat(4000, (i) => oneHot(i % 2)),
  };
  const { scores } = scored('relative-mahalanobis', seen, {
    features: [
      [3, 0],
      [3, 4],
      [0, 0],
    ],
  });
  // A class has variance 1 along the first axis, and all rows 10.
  expect(scores).toEqual([-0.9, -0.9, 9].map((score) => expect.closeTo(score, 0)));
});

test("ViM's virtual logit grows only outside the principal space, and matches the real ones on average", () => {
  const { normal } = seededRandom(1);
  const seen = {
    features: repeat(2000, () => [10 * normal(), 0.1 * normal()]),
    logits: repeat(2000, () => [4, 0]),
  };
  const energy = -Math.log(Math.E + 1);
  const [along, across] = scored('vim', seen, {
    features: [
      [5, 0],
      [0, 1],
    ],
  }).scores;
  expect(along - energy).toBeLessThan(0.2);
  expect((across - energy) / (2 / (0.1 * Math.sqrt(2 / Math.PI)))).toBeCloseTo(1, 1);
});

test('temperature scaling undoes overconfidence, and stays finite with no mistakes to learn from', () => {
  // Right 3 times in 4, so the logits should differ by log 3.
  const logits = repeat(4000, () => [4 * Math.log(3), 0]);
  const torn = scored(
    'temperature-scaling',
    { logits, labels: repeat(4000, (i) => oneHot(Number(i % 4 === 0))) },
    { logits: [[8, 0]] },
  );
  expect(torn.logits).toEqual([[expect.closeTo(2, 2), 0]]);
  const sure = scored(
    'temperature-scaling',
    { logits: logits.slice(0, 49), labels: repeat(49, () => oneHot(0)) },
    { logits: logits.slice(0, 1) },
  );
  expect(sure.logits[0][0]).toBeCloseTo(Math.log(99), 2);
});
