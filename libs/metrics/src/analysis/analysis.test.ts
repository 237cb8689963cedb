import { seededRandom } from '@credence/contracts';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { classify } from '../../../../test/support/predictions.ts';
import { coverage, falseDifferences, outcomesOf } from '../../../../test/support/simulation.ts';
import { binomialTail, certify, ladderOf } from './abstention.ts';
import { acceptanceOf, sharesAccepted } from './acceptance.ts';
import { classResults, measurePart } from './breakdown.ts';
import { detectionCurve, reliabilityOf, sparsificationOf } from './curves.ts';
import { differenceOf, drawFamiliar, holm, judgeDifferences, normalTails } from './paired.ts';

const alternating = (rows) => Int32Array.from({ length: rows }, (_, row) => row % 2);
const drawn = (outcomes, name) => drawFamiliar(outcomes).find((each) => each.name === name);
/** Within three standard errors of a share. */
const near = (share, samples) => (value) =>
  Math.abs(value - share) <= 3 * Math.sqrt((share * (1 - share)) / samples);

describe('worked values', () => {
  test("the normal and binomial tails are SciPy's", () => {
    expect([0, 1.959_963_984_540_054, 5].map(normalTails)).toEqual([
      1,
      expect.closeTo(0.05, 14),
      expect.closeTo(5.733_031_437_583_866e-7, 14),
    ]);
    expect(binomialTail(2, 10, 0.5)).toBeCloseTo(56 / 1024, 14);
    expect(binomialTail(50_000, 100_001, 0.5)).toBeCloseTo(0.5, 7);
  });

  test("Holm's correction steps down, and never falls", () => {
    expect(holm([0.04, 0.01, 0.03, 0.5])).toEqual([0.09, 0.04, 0.09, 0.5]);
  });

  test('a verdict follows the direction in which its metric is better', () => {
    const rise = () => ({ value: 0.1, p: 0.001 });
    const differences = [
      rise(),
      rise(),
      rise(),
      { value: 0.1, p: 0.06 },
      { value: 0.1, p: null },
      { value: null, p: null },
    ];
    const better = ['higher', 'lower', 'target', 'higher', 'higher', 'higher'];
    expect(judgeDifferences(differences, better).map(({ verdict }) => verdict)).toEqual([
      'BETTER',
      'WORSE',
      null,
      'NOT_DISTINGUISHABLE',
      'NOT_DISTINGUISHABLE',
      null,
    ]);
  });

  test('curves and classes of four rows', () => {
    const outcomes = outcomesOf(Int32Array.of(0, 0, 1, 1), [0.125, 0.75, 0.75, 0.875]);
    expect(detectionCurve(Float64Array.of(1, 2, 2, 3), Uint8Array.of(0, 0, 1, 1))).toEqual({
      falsePositiveRate: [0, 0, 0.5, 1],
      truePositiveRate: [0, 0.5, 1, 1],
      precision: [1, 1, 2 / 3, 0.5],
    });
    expect(reliabilityOf(outcomes)).toEqual([
      { confidence: 0.75, accuracy: 0.5, rows: 2 },
      { confidence: 0.875, accuracy: 1, rows: 2 },
    ]);
    expect(sparsificationOf(Float64Array.of(1, 2), Float64Array.of(4, 2))).toEqual({
      removed: [0, 0.5],
      error: [3, 4],
      oracle: [3, 2],
    });
    expect(classResults(outcomes)).toMatchObject([
      { rows: 2, recall: { value: 0.5 }, precision: { value: 1 }, mistakenFor: 1 },
      { rows: 2, recall: { value: 1 }, precision: { value: 2 / 3 }, mistakenFor: null },
    ]);
  });
});

describe('paired differences', () => {
  test("a difference in accuracy has McNemar's variance, far below that of two intervals", () => {
    const labels = alternating(2000);
    const ps = classify(labels, { separation: 1 });
    const mended = new Set(
      [...labels.keys()].filter((row) => ps[row] > 0.5 !== (labels[row] === 1)).slice(0, 30),
    );
    const better = ps.map((p, row) => (mended.has(row) ? 1 - p : p));
    const { value, low, high, p } = differenceOf(
      ...[better, ps].map((each) => drawn(outcomesOf(labels, each), 'accuracy')),
    );
    expect(value).toBeCloseTo(30 / 2000, 12);
    expect((high - low) / 2 / 1.96 / (Math.sqrt(32) / 2000)).toBeCloseTo(1, 1);
    expect(p).toBeLessThan(1e-6);
  });

  test('two perfect results are not known to be equal', () => {
    const perfect = drawn(outcomesOf(alternating(30), [...alternating(30)]), 'accuracy');
    expect(differenceOf(perfect, perfect)).toMatchObject({
      value: 0,
      low: expect.closeTo(-0.092, 3),
      p: 1,
    });
  });

  test('swapping two versions mirrors each difference', async () => {
    await fc.assert(
      fc.property(fc.nat(1000), fc.integer({ min: 2, max: 120 }), (seed, rows) => {
        const labels = alternating(rows);
        const [a, b] = [seed, seed + 1].map((each) =>
          drawFamiliar(outcomesOf(labels, classify(labels, { seed: each, separation: 1 }))),
        );
        for (const i of a.keys()) {
          const [there, back] = [differenceOf(a[i], b[i]), differenceOf(b[i], a[i])];
          expect([there.value + back.value, there.low + back.high, there.p - back.p]).toEqual(
            [0, 0, 0].map((each) => expect.closeTo(each, 12)),
          );
          expect(there.low === null).toBe(there.reason !== null);
        }
      }),
      { numRuns: 15 },
    );
  });
});

describe('in simulation at 1,000 rows', () => {
  test('intervals hold the truth 95 times in 100', () => {
    expect(coverage(200, 1000, 200_000)).toEqual(Array(4).fill(expect.toSatisfy(near(0.95, 200))));
  });

  test('equal models are called different 5 times in 100', () => {
    const { alone, any } = falseDifferences(60, 1000);
    expect(Math.max(...alone, any)).toSatisfy(near(0.05, 60));
  });
});

describe('groups', () => {
  const copies = (groups, size) => {
    const labels = alternating(groups);
    const ps = classify(labels, {});
    const of = Array.from({ length: groups * size }, (_, row) => row % groups);
    return [
      outcomesOf(labels, ps),
      outcomesOf(
        Int32Array.from(of, (g) => labels[g]),
        of.map((g) => ps[g]),
        Float64Array.from(of),
      ),
    ];
  };

  test('ten copies of each row make no interval narrower', () => {
    const names = ['accuracy', 'auc', 'brier', 'aurc'];
    const [once, tenfold] = copies(300, 10).map((each) =>
      measurePart(each, names).map(({ low, high }) => high - low),
    );
    expect(tenfold.map((width, i) => width / once[i])).toEqual(
      Array(4).fill(expect.toSatisfy((ratio) => ratio > 0.9 && ratio < 1.1)),
    );
  });

  test('a few groups give no interval, however many rows they have', () => {
    expect(measurePart(copies(9, 100)[1], ['accuracy'])).toMatchObject([
      { low: null, reason: 'An interval needs 10 groups; this has 9.' },
    ]);
  });
});

describe('abstention', () => {
  /** A row with the score s is wrong with the probability s / 2, so rows up to t are wrong at the rate t / 4. */
  function calibration(rows, seed, groups?) {
    const random = seededRandom(seed);
    const doubt = Float64Array.from({ length: rows }, random.uniform);
    const labels = Int32Array.from(doubt, (s) => Number(random.uniform() < s / 2));
    const outcomes = { ...outcomesOf(labels, Array(rows).fill(0), groups), scores: { doubt } };
    return ladderOf(outcomes, 'doubt', Array.from(labels.keys(), String));
  }

  test('the true error rate passes the target at most 5% of the time, and the threshold is of use', () => {
    const thresholds = Array.from(
      { length: 400 },
      (_, seed) => certify(calibration(2000, seed), 0.15, 0.95)?.threshold ?? 0,
    );
    expect(thresholds.filter((t) => t / 4 > 0.15).length).toBeLessThanOrEqual(20);
    // The best possible is 0.6.
    expect(thresholds.toSorted((a, b) => a - b)[200]).toBeGreaterThan(0.45);
  });

  test('too few rows promise nothing, and a group counts as one row', () => {
    expect(certify(calibration(30, 1), 0.15, 0.95)).toBeUndefined();
    const groups = Float64Array.from({ length: 2000 }, (_, row) => row % 30);
    expect(calibration(2000, 1, groups).at(-1).accepted).toBe(30);
  });
});

test('each threshold accepts at least its hundredth of the rows, ties and all, at the error that counting gives', async () => {
  const row = fc.record({ score: fc.integer({ min: -5, max: 20 }), loss: fc.nat(3) });
  await fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 300, size: 'max' }), (rows) => {
      const scores = Float64Array.from(rows, ({ score }) => score);
      const { thresholds, accepted, error } = acceptanceOf(
        scores,
        rows.map(({ loss }) => loss),
      );
      const kept = thresholds.map((threshold) => rows.filter(({ score }) => score <= threshold));
      expect(accepted).toEqual(kept.map(({ length }) => length / rows.length));
      expect(error).toEqual(
        kept.map((own) => own.reduce((sum, { loss }) => sum + loss, 0) / own.length),
      );
      expect(accepted.filter((share, step) => share < (step + 1) / 100)).toEqual([]);
      expect(sharesAccepted(scores, thresholds)).toEqual(accepted);
    }),
  );
});
