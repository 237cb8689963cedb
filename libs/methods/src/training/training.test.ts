import { tf } from '@credence/compute';
import { sliceRows } from '@credence/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { fitted, labelled, predictions } from '../../../../test/support/methods.ts';
import { fitSurprise, surprise } from '../mathematics/surprise.ts';
import { settle, sharedOptions } from '../options.ts';
import { jitter } from './jitter.ts';
import { smote } from './smote.ts';

test("SMOTE balances any classes, keeps the real rows, and stays between a class's own", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 2, maxLength: 4 }),
      (sizes) => {
        // Class c lies on the line y = c.
        const labels = Int32Array.from(
          sizes.flatMap((size, c) => Array.from({ length: size }, () => c)),
        );
        const inputs = {
          shape: [labels.length, 2],
          values: Float32Array.from([...labels].flatMap((c, row) => [row, c])),
        };
        const balanced = smote({ inputs, labels }, 1);
        expect(sliceRows(balanced.inputs, 0, labels.length)).toEqual(inputs);
        expect(sizes.map((_, c) => balanced.labels.filter((label) => label === c).length)).toEqual(
          sizes.map(() => Math.max(...sizes)),
        );
        for (const [row, c] of balanced.labels.entries()) {
          const [x, y] = sliceRows(balanced.inputs, row, row + 1).values;
          expect([y, x >= labels.indexOf(c), x <= labels.lastIndexOf(c)]).toEqual([c, true, true]);
        }
      },
    ),
    { numRuns: 30 },
  );
});

test('SMOTE makes new points between near neighbours only', () => {
  const clusters = [0, 1, 2, 3, 4, 5, 100, 101, 102, 103, 104, 105];
  const values = Float32Array.of(...clusters, ...new Float32Array(200));
  const labels = Int32Array.from(values, (_, row) => Number(row >= clusters.length));
  const made = smote({ inputs: { shape: [212, 1], values }, labels }, 1).inputs.values.slice(212);
  expect(made.filter((x) => x > 5 && x < 100)).toHaveLength(0);
  expect(new Set(made).size).toBe(188);
});

test('a class of three rows, or of none, still trains with oversampling', () => {
  const { inputs, labels } = labelled(100);
  const training = { inputs, labels: labels.map((_, row) => Number(row < 3)) };
  const version = fitted('reconstruction-net', { epochs: 2, oversample: true }, { training });
  expect(predictions(version, inputs).scores.novelty.every(Number.isFinite)).toBe(true);
});

test.each([
  [100, 'auto', { architecture: 'cnn', size: 64, epochs: 30 }],
  [100, 'resnet18', { size: 224, learningRate: 0.001 }],
  [200_000, 'auto', { size: 28, epochs: 5 }],
])(
  '%i large colour images with architecture %s get defaults that fit',
  (rows, architecture, expected) => {
    const profile = {
      rows,
      splits: { train: 0.7 * rows },
      images: { height: 224, width: 224, channels: 3 },
    };
    expect(settle(sharedOptions.parse({ architecture }), profile)).toMatchObject(expected);
  },
);

test('jitter moves each image by its own whole offset', () => {
  const dot = tf.tile(tf.reshape(tf.oneHot(12, 25, 1, 0, 'float32'), [1, 5, 5, 1]), [200, 1, 1, 1]);
  const moved = tf.reshape(jitter(dot, 1, tf.tensor1d([1, 1], 'int32')), [200, 25]);
  expect(new Set(tf.argMax(moved, 1).arraySync())).toEqual(
    new Set([6, 7, 8, 11, 12, 13, 16, 17, 18]),
  );
  expect(new Set(tf.sum(moved, 1).arraySync())).toEqual(new Set([1]));
});

test('surprise is -log p within the reference, and rises past it, even a constant one', () => {
  const at = (reference, values) => {
    const { values: fit, shape } = fitSurprise(Float32Array.from(reference));
    return surprise(tf.tensor(values), tf.tensor(fit, shape)).arraySync();
  };
  const exponential = Array.from({ length: 1000 }, (_, i) => -Math.log((i + 1) / 1000));
  expect(at(exponential, [-1, 0.5, 3, 50])).toEqual(
    [0, 0.5, 3, 50].map((value) => expect.closeTo(value, 2)),
  );
  expect(at([2, 2, 2], [1, 2, 5])).toEqual([0, 0, 3]);
});
