import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { normals } from '../../../test/support/tables.ts';
import reference from '../fixtures/reference.json' with { type: 'json' };
import { calibrate, evaluate, METRICS } from './index.ts';

/** Each row is [label, probabilities, score]. */
const predictionsOf = (rows) => ({
  classes: rows[0][1].length,
  labels: Int32Array.from(rows, ([label]) => label),
  probabilities: Float64Array.from(rows.flatMap(([, p]) => p)),
  scores: { s: Float64Array.from(rows, ([, , score]) => score) },
});

function measure(rows, ood = [0], calibration = rows) {
  const operation = {
    calibration: calibrate(predictionsOf(calibration)),
    operatingPoint: { falseAlarmRate: 0.05, alpha: 0.1 },
    errorScore: 's',
    oodScore: 's',
  };
  const { metrics, curves } = evaluate(
    predictionsOf(rows),
    { far: { s: Float64Array.from(ood) } },
    operation,
  );
  return { ...Object.fromEntries(metrics.map((metric) => [metric.name, metric])), curves };
}

const binary = (label, p, score = 0) => [label, [1 - p, p], score];
const withLosses = (losses, scores = losses.map((_, i) => i)) =>
  losses.map((loss, i) => binary(loss, 0.2, scores[i]));
const repeat = (length, make) => Array.from({ length }, (_, i) => make(i));

describe('worked values', () => {
  test('AURC and AUGRC of losses 1, 0, 0, 1', () => {
    const { aurc, augrc, curves } = measure(withLosses([1, 0, 0, 1]));
    expect(aurc.value).toBeCloseTo((1 + 1 / 2 + 1 / 3 + 2 / 4) / 4, 12);
    expect(augrc.value).toBe(0.25);
    expect(curves.riskCoverage).toEqual([
      { score: 's', coverage: [0.25, 0.5, 0.75, 1], risk: [1, 1 / 2, 1 / 3, 2 / 4] },
    ]);
  });

  test('tied rows share their loss, in either order', () => {
    expect(measure(withLosses([0, 1], [3, 3])).aurc.value).toBe(0.5);
    expect(measure(withLosses([1, 0], [3, 3])).aurc.value).toBe(0.5);
  });

  test('a tie counts half in an AUROC', () => {
    expect(measure([binary(0, 0.5), binary(1, 0.9), binary(1, 0.5)]).auc.value).toBe(0.75);
  });

  test('ECE puts a confidence of 1 in the last bin', () => {
    // Last bin: |(0 - 1) + (1 - 0.95)|. The bin of 0.7: |1 - 0.7|.
    expect(measure([binary(0, 1), binary(1, 0.95), binary(1, 0.7)]).ece.value).toBeCloseTo(
      (0.95 + 0.3) / 3,
      12,
    );
  });

  test('NLL clips at 1e-15, and Brier sums over classes', () => {
    const { nll, brier } = measure([binary(0, 1)]);
    expect([nll.value, brier.value]).toEqual([-Math.log(1e-15), 2]);
  });

  test('AUC and balanced accuracy leave out a class with no rows', () => {
    const { auc, balanced_accuracy } = measure([
      [1, [0.5, 0.4, 0.1], 0],
      [2, [0.1, 0.2, 0.7], 0],
    ]);
    expect([auc.value, balanced_accuracy.value]).toEqual([1, 0.5]);
  });

  test('sigma risk scales by the range without outliers', () => {
    // 1000 is dropped, so the scores scale to 0, 0.15, 0.25, 0.35, 0.6, 1.
    const metrics = measure(withLosses([0, 1, 0, 0, 1, 1, 1], [0, 1.5, 2.5, 3.5, 6, 10, 1000]));
    expect([1, 2, 3, 4].map((tenths) => metrics[`sigma_risk_0.${tenths}`].value)).toEqual([
      0,
      1 / 2,
      1 / 3,
      1 / 4,
    ]);
  });

  test('thresholds are the ⌈(n + 1)(1 - rate)⌉-th calibration scores', () => {
    // Of 19 rows: the 18th nonconformity, 18/32, and the 19th score.
    const calibration = repeat(19, (i) => binary(0, (i + 1) / 32, i + 1));
    const rows = [
      binary(0, 18 / 32, 19),
      binary(0, 19 / 32, 19.5),
      binary(1, 0.9, 0),
      binary(1, 0.9, 0),
    ];
    const { coverage, set_size, false_alarm_rate } = measure(rows, [0], calibration);
    expect([coverage.value, set_size.value, false_alarm_rate.value]).toEqual([3 / 4, 5 / 4, 1 / 4]);
  });
});

test.each(reference)('agrees with scikit-learn and SciPy on $classes classes', (given) => {
  const { classes, labels, probabilities, score, ood, expected, accuracyInterval } = given;
  const metrics = measure(
    labels.map((label, i) => [
      label,
      probabilities.slice(i * classes, (i + 1) * classes),
      score[i],
    ]),
    ood,
  );
  for (const [name, value] of Object.entries(expected))
    expect([name, metrics[name].value]).toEqual([name, expect.closeTo(value, 12)]);
  expect([metrics.accuracy.low, metrics.accuracy.high]).toEqual(
    accuracyInterval.map((end) => expect.closeTo(end, 12)),
  );
});

describe('what cannot be measured is null, with a reason', () => {
  const perfect = repeat(30, (i) => binary(0, i / 100, i));

  test.each([
    ['auc', perfect, 'Every row has the same class.'],
    ['error_auroc', perfect, 'There are no misclassified rows.'],
    [
      'pearson',
      repeat(30, (i) => binary(i % 2, i / 30, 0.1)),
      'The score is the same on every row.',
    ],
    [
      'sigma_risk_0.1',
      repeat(30, (i) => binary(i % 2, i / 30, 0.1)),
      'Outliers aside, the score is the same on every row.',
    ],
    [
      'false_alarm_rate',
      perfect.slice(0, 18),
      'A rate of 0.05 needs 19 calibration rows; this has 18.',
    ],
    ['coverage', perfect.slice(0, 8), 'A rate of 0.1 needs 9 calibration rows; this has 8.'],
  ])('%s', (name, rows, reason) => {
    expect(measure(rows)[name]).toMatchObject({ value: null, low: null, high: null, reason });
  });

  test('a perfect result never gets an interval of one point', () => {
    const { accuracy, aurc, ood_auroc, ood_fpr95 } = measure(
      perfect,
      repeat(30, (i) => 100 + i),
    );
    expect(accuracy).toMatchObject({ value: 1, low: expect.closeTo(0.8865, 4), high: 1 });
    expect(ood_auroc).toMatchObject({ value: 1, low: expect.closeTo(0.8865, 4), high: 1 });
    expect(ood_fpr95).toMatchObject({ value: 0, low: 0, high: expect.closeTo(0.1135, 4) });
    expect(aurc).toMatchObject({
      value: 0,
      low: null,
      reason: 'An interval needs 10 misclassified rows; this has 0.',
    });
  });
});

describe('properties', () => {
  // Few distinct values, so that ties are common.
  const score = fc.integer({ min: 0, max: 12 });
  const weights = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 3, maxLength: 3 });
  const row = fc.tuple(
    fc.nat(2),
    weights.map((w) => w.map((each) => each / (w[0] + w[1] + w[2]))),
    score,
  );
  const rowLists = fc.array(row, { minLength: 1, maxLength: 70, size: 'max' });
  const oodLists = fc.array(score, { minLength: 1, maxLength: 30, size: 'max' });
  const shuffled = (lists) =>
    lists.chain((list) =>
      fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
    );

  test('no value, interval or curve depends on the order of rows', async () => {
    await fc.assert(
      fc.property(shuffled(rowLists), shuffled(oodLists), ([rows, rowsAgain], [ood, oodAgain]) => {
        expect(measure(rowsAgain, oodAgain)).toEqual(measure(rows, ood));
      }),
    );
  });

  test('rank metrics survive any rising rescaling of the score', async () => {
    const names = [
      'error_auroc',
      'aurc',
      'augrc',
      'spearman',
      'ood_auroc',
      'ood_aupr',
      'ood_fpr95',
      'false_alarm_rate',
    ];
    await fc.assert(
      fc.property(rowLists, oodLists, fc.integer({ min: 1, max: 5 }), (rows, ood, power) => {
        const rescale = (value) => Math.exp(value / 3) ** power - 40;
        const before = measure(rows, ood);
        const after = measure(
          rows.map(([label, p, value]) => [label, p, rescale(value)]),
          ood.map(rescale),
        );
        expect(names.map((name) => after[name])).toEqual(names.map((name) => before[name]));
      }),
    );
  });

  test('every metric is finite or has a reason, and each histogram holds every row', async () => {
    await fc.assert(
      fc.property(rowLists, oodLists, (rows, ood) => {
        const { curves, ...metrics } = measure(rows, ood);
        expect(Object.keys(metrics)).toEqual(
          expect.arrayContaining(
            Object.keys(METRICS).filter(
              (name) =>
                METRICS[name].group !== 'explanation' &&
                METRICS[name].tasks.includes('classification'),
            ),
          ),
        );
        const sound = ({ value, low, high, reason }) =>
          [value, low, high].every((each) =>
            each === null ? reason !== null : Number.isFinite(each),
          );
        expect(Object.values(metrics).filter((metric) => !sound(metric))).toEqual([]);
        const [{ edges, inDistribution, outOfDistribution }] = curves.histograms;
        expect(edges.every((edge, i) => i === 0 || edge > edges[i - 1])).toBe(true);
        for (const shares of [inDistribution, outOfDistribution])
          expect(shares.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
      }),
    );
  });

  test('intervals hold the true value about 95 times in 100', () => {
    const normal = normals(3);
    const draw = (rows) =>
      repeat(rows, (i) => {
        const x = normal() + (i % 2) - 0.5;
        return binary(i % 2, 1 / (1 + Math.exp(-x)), -Math.abs(x));
      });
    const truth = measure(draw(40_000));
    const samples = repeat(100, () => measure(draw(200)));
    for (const name of ['accuracy', 'auc', 'brier', 'aurc']) {
      const held = samples.filter(
        ({ [name]: { low, high } }) => low <= truth[name].value && truth[name].value <= high,
      );
      expect(held.length).toBeGreaterThanOrEqual(89);
      // Nor are they much wider than the spread of the values needs.
      const values = samples.map((sample) => sample[name].value).toSorted((a, b) => a - b);
      expect(samples[0][name].high - samples[0][name].low).toBeLessThan(
        1.5 * (values[97] - values[2]),
      );
    }
  });
});
