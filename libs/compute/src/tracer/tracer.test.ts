import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { largestGap } from '../../../../test/support/tensors.ts';
import { eager, tf } from '../index.ts';
import { traced } from '../native/index.ts';
import { randomRow, randomUniform } from '../native/ops.ts';

const OPS = [
  (a, b) => tf.add(a, b),
  (a, b) => tf.mul(a, b),
  (a, b) => tf.matMul(a, b, true, false),
  (a) => tf.relu(a),
  (a) => tf.tanh(tf.transpose(a)),
  (a) => tf.logSoftmax(a),
  (a, b) => tf.sub(a, tf.sum(b, 0)),
  (a, b) => tf.mul(a, tf.mean(b, 1, true)),
  (a, b) => tf.split(tf.concat([a, b], 1), 2, 1)[1],
];

test('any program gives the same values and gradients traced as eager, on inputs it was not traced with', async () => {
  const matrix = fc
    .array(fc.integer({ min: -100, max: 100 }), { minLength: 9, maxLength: 9 })
    .map((values) => values.map((value) => value / 100));
  const programs = fc.array(fc.tuple(fc.nat(OPS.length - 1), fc.nat()), {
    minLength: 1,
    maxLength: 6,
  });
  await fc.assert(
    fc.property(programs, matrix, matrix, (program, first, second) => {
      const loss = (a, b) => {
        const values = [a, tf.add(a, b)];
        for (const [op, other] of program)
          values.push(OPS[op](values.at(-1), values[other % values.length]));
        return tf.mean(tf.add(values.at(-1), values[1]));
      };
      const fn = (inputs) => {
        const { value, grads } = tf.valueAndGrads(loss)(inputs);
        return [value, ...grads];
      };
      const example = tf.zeros([3, 3]);
      const [expected, actual] = [eager, traced].map((executor) => {
        using compiled = executor.compile(fn, [example, example]);
        return compiled
          .run([tf.tensor(first, [3, 3]), tf.tensor(second, [3, 3])])
          .flatMap((tensor) => [...tensor.dataSync()]);
      });
      expect(largestGap(actual, expected)).toBeLessThan(1e-4);
    }),
    { numRuns: 40 },
  );
});

describe('what a graph would freeze is refused', () => {
  test.each([
    ['tf.dropout', (x) => tf.dropout(x, 0.5), 'Cannot trace tf.dropout'],
    ['tf.randomNormal', (x) => tf.add(x, tf.randomNormal([2])), 'Cannot trace tf.randomNormal'],
    ['tf.randomUniform', (x) => tf.add(x, tf.randomUniform([2])), 'Cannot trace tf.randomUniform'],
    ['reading an input', (x) => tf.mul(x, x.dataSync()[0]), 'Cannot read a traced value'],
    ['reading a result', (x) => tf.mul(x, tf.sum(x).arraySync()), 'Cannot read a traced value'],
  ])('%s', (_, fn, message) => {
    const x = tf.tensor([1, 2]);
    expect(() => traced.compile(([input]) => [fn(input)], [x])).toThrow(message);
    expect(fn(x).shape).toEqual([2]);
  });
});

describe('random ops in a compiled loop', () => {
  /** The draws of three steps, as three rows. */
  function draws(executor, seed, stream = 0) {
    const keys = tf.tensor(
      [
        [seed, 1],
        [seed, 2],
        [seed, 3],
      ],
      undefined,
      'int32',
    );
    using loop = executor.loop({
      state: [tf.zeros([3, 500])],
      data: [],
      feeds: [keys],
      step([history], _, [key]) {
        const drawn = randomUniform([1, 500], key, stream);
        return { state: [tf.concat([tf.slice(history, 1), drawn])], loss: tf.scalar(0) };
      },
    });
    loop.run([keys], 3);
    return loop.state()[0].arraySync();
  }

  test('are fresh on each step, seed and stream', () => {
    const all = [draws(traced, 1), draws(traced, 2), draws(traced, 1, 1)].flat(2);
    expect(new Set(all).size).toBeGreaterThan(0.99 * all.length);
    expect(all.reduce((a, b) => a + b) / all.length).toBeCloseTo(0.5, 1);
  });

  test('equal the eager ones', () => {
    expect(draws(traced, 7)).toEqual(draws(eager, 7));
  });
});

test.each([
  ['eager', eager],
  ['traced', traced],
])('a %s loop keeps its state between calls, and sums its losses', (_, executor) => {
  const feed = tf.tensor([1, 2, 3]);
  using loop = executor.loop({
    state: [tf.scalar(0)],
    data: [tf.scalar(10)],
    feeds: [feed],
    step: ([total], [factor], [value]) => ({
      state: [tf.add(total, tf.mul(factor, value))],
      loss: value,
    }),
  });
  expect([loop.run([feed], 3), loop.run([feed], 2)]).toEqual([6, 3]);
  expect(loop.state()[0].arraySync()).toBe(90);
});

test.each([
  ['holds no size is traced only for its two examples', (x) => tf.mul(x, 2), 2],
  [
    'draws a row of noise is too',
    (x) => tf.add(x, randomRow(x, tf.tensor1d([1, 2], 'int32'), 0)),
    2,
  ],
  ['holds a size is traced again for each new one', (x) => tf.div(x, x.shape[1]), 4],
])('at any size, a function that %s', (_, fn, expected) => {
  let traces = 0;
  using compiled = traced.compile(
    ([x]) => (traces++, [fn(x)]),
    [tf.zeros([2, 3])],
    [tf.zeros([2, 4])],
  );
  for (const width of [7, 7, 5]) {
    const x = tf.ones([2, width]);
    expect(largestGap(compiled.run([x])[0].dataSync(), fn(x).dataSync())).toBeLessThan(1e-6);
  }
  expect(traces).toBe(expected);
});
