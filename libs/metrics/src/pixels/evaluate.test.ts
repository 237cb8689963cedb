import { expect, test } from 'vitest';

import { calibrateScores, evaluateImages, measureImage, METRICS } from '../index.ts';

/** A black image of one row, and a prediction that is off by these amounts. */
const imageOf = (errors, map) =>
  measureImage(
    {
      shape: [1, map.length, errors.length / map.length],
      values: new Float32Array(errors.length),
    },
    Float32Array.from(errors),
    { s: Float32Array.from(map) },
  );

function measure(images) {
  const scores = { s: Float64Array.from(images, ({ mae }) => mae) };
  const operation = {
    calibration: calibrateScores(scores),
    operatingPoint: { falseAlarmRate: 0.5, alpha: 0.5 },
    errorScore: 's',
    oodScore: 's',
  };
  const { metrics } = evaluateImages({ images, scores }, { far: scores }, operation);
  return Object.fromEntries(metrics.map((metric) => [metric.name, metric]));
}

test("a pixel's errors are means over its channels", () => {
  // Absolute errors of 1/4 and 1/2, squared ones of 1/8 and 1/4, and a score that ranks them wrongly.
  expect(imageOf([0, 0.5, 0.5, 0.5], [0.5, 0.25])).toEqual({
    mae: 3 / 8,
    mse: 3 / 16,
    byScore: { s: { pearson: expect.closeTo(-1, 12), ause: 1 / 8, uce: 3 / 16 } },
  });
});

test('negative scores keep their order, and tied pixels share their error', () => {
  expect(imageOf([0, 0.25, 0.5, 1], [-2, -1, 0, 3]).byScore.s.ause).toBe(0);
  expect(imageOf([0, 1], [0, -0]).byScore.s).toEqual({ pearson: NaN, ause: 1 / 4, uce: 1 / 2 });
});

test('images count alike whatever their size, and constant ones have no correlation', () => {
  const [varied, constant] = [imageOf([0, 0, 0, 0.5], [0, 0, 0, 1]), imageOf([1], [1])];
  const metrics = measure([varied, constant]);
  expect(measure([constant, varied])).toEqual(metrics);
  const { psnr, rmse, mae, mse, pearson } = metrics;
  expect([rmse.value, mae.value, mse.value]).toEqual([5 / 8, 9 / 16, 17 / 32]);
  expect(psnr.value).toBeCloseTo((10 * Math.log10(16) + 0) / 2, 12);
  expect(pearson.value).toBeCloseTo(1, 12);
  expect(pearson.reason).toBe('An interval needs 10 images; this has 1.');
  expect(Object.keys(metrics).toSorted()).toEqual(
    Object.keys(METRICS)
      .filter((name) => METRICS[name].tasks.includes('super-resolution'))
      .toSorted(),
  );
});

test('perfect images have a finite PSNR', () => {
  const { psnr, mse, pearson } = measure(Array.from({ length: 10 }, () => imageOf([0, 0], [0, 1])));
  expect([psnr.value, mse.high, pearson.value]).toEqual([100, 0, null]);
});

test("a large image's sample does not fall in with a period of two pixels", () => {
  const stripes = new Float32Array(2 ** 22).map((_, i) => i % 2);
  const truth = { shape: [2048, 2048, 1], values: new Float32Array(stripes.length) };
  const { byScore } = measureImage(truth, stripes, { s: new Float32Array(stripes.length) });
  expect(byScore.s.uce).toBeCloseTo(0.5, 3);
});
