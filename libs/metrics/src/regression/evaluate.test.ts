import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { normals } from '../../../../test/support/tables.ts';
import { calibrateRegression, conformalIntervals, evaluateRegression, METRICS } from '../index.ts';

/** Each row is [label, prediction, variance]. */
const numbersOf = (rows) => ({
  targets: Float64Array.from(rows, (row) => row[0]),
  values: Float64Array.from(rows, (row) => row[1]),
  scores: { s: Float64Array.from(rows, (row) => row[2]) },
});

const operationOf = (rows, alpha = 0.1) => ({
  calibration: calibrateRegression(numbersOf(rows), 's'),
  operatingPoint: { falseAlarmRate: 0.25, alpha },
  errorScore: 's',
  oodScore: 's',
});

function measure(rows, calibration = rows) {
  const ood = { far: { s: Float64Array.of(9) } };
  const { metrics, curves } = evaluateRegression(numbersOf(rows), ood, operationOf(calibration));
  return { ...Object.fromEntries(metrics.map((metric) => [metric.name, metric])), curves };
}

describe('worked values', () => {
  // In the order of their variances, the absolute errors are 1, 3, 0 and 4.
  const rows = [
    [5, 6, 1],
    [5, 2, 1.5],
    [7, 7, 4],
    [0, -4, 16],
  ];
  const measured = measure(rows);

  test.each([
    ['rmse', Math.sqrt(26 / 4)],
    ['mae', 2],
    ['nll', (4 * Math.log(2 * Math.PI) + Math.log(1.5 * 4 * 16) + 1 + 9 / 1.5 + 0 + 1) / 8],
    ['pearson', 24.5 / Math.sqrt(10 * 148.6875)],
    ['spearman', 1 - (6 * (1 + 1 + 4)) / (4 * 15)],
    ['aurc', (1 + 4 / 2 + 4 / 3 + 8 / 4) / 4],
    ['ause', (1 - 0 + (4 - 1) / 2) / 4],
    // The first two rows share a bin.
    ['uce', (Math.abs(1 + 9 - 2.5) + 4 + 0) / 4],
  ])('%s', (name, value) => {
    expect(measured[name].value).toBeCloseTo(value, 12);
  });

  test('the risk is the mean absolute error', () => {
    expect(measured.curves.riskCoverage[0].risk).toEqual([1, 2, 4 / 3, 2]);
    expect(measure(rows, rows.slice(0, 3)).accepted_error.value).toBe(4 / 3);
  });

  test('an interval is a multiple of the deviation, and is null with too few rows', () => {
    // The errors are 0, 1, 1 and 2.4 deviations, and a half needs the third of them.
    const fresh = numbersOf([[0, 10, 9]]);
    expect(conformalIntervals(fresh, operationOf(rows, 0.5))).toEqual({
      low: Float64Array.of(7),
      high: Float64Array.of(13),
    });
    expect(conformalIntervals(fresh, operationOf(rows))).toBeNull();
    expect(measured.coverage.reason).toBe('A rate of 0.1 needs 9 calibration rows; this has 4.');
  });

  test('an error of exactly 1 on every row is no proportion', () => {
    const { mae, pearson } = measure(Array.from({ length: 12 }, (_, i) => [i, i + 1, 2]));
    expect([mae.low, mae.high]).toEqual([1, 1]);
    expect(pearson).toMatchObject({ value: null, reason: 'The score is the same on every row.' });
  });
});

test.each([
  ['right', (deviation) => deviation ** 2, 7],
  ['constant', () => 5, 8],
  ['always zero', () => 0, 8],
  ['sometimes zero', (deviation) => (deviation < 1.2 ? 0 : deviation ** 2), 30],
])('intervals cover, and stay narrow, when the variance is %s', (_, varianceOf, widest) => {
  const normal = normals(1);
  const draw = () =>
    Array.from({ length: 1000 }, (__, i) => {
      const deviation = 1 + (2 * i) / 1000;
      return [deviation * normal(), 0, varianceOf(deviation)];
    });
  const { coverage, interval_width } = measure(draw(), draw());
  expect(Math.abs(coverage.value - 0.9)).toBeLessThan(0.03);
  expect(interval_width.value).toBeLessThan(widest);
});

test('every metric is finite or has a reason, in any order of rows', async () => {
  const value = fc.integer({ min: -3, max: 3 }).map((each) => each / 10);
  const rowLists = fc.array(fc.tuple(value, value, value.map(Math.abs)), {
    minLength: 1,
    maxLength: 25,
  });
  const names = Object.keys(METRICS).filter(
    (name) => METRICS[name].tasks.includes('regression') && METRICS[name].group !== 'explanation',
  );
  await fc.assert(
    fc.property(rowLists, (rows) => {
      const measured = measure(rows);
      expect(measure(rows.toReversed())).toEqual(measured);
      const { curves: _, ...metrics } = measured;
      expect(Object.keys(metrics).toSorted()).toEqual(names.toSorted());
      for (const { value: found, low, high, reason } of Object.values(metrics))
        for (const each of [found, low, high])
          expect(each === null ? reason !== null : Number.isFinite(each)).toBe(true);
    }),
    { seed: 1, numRuns: 30 },
  );
});
