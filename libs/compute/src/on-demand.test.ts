import { expect, test } from 'vitest';

import { traced } from './native/index.ts';
import { compileOnDemand } from './on-demand.ts';
import { tf } from './tf.ts';

test.each([
  [2, [16, 8192]],
  [4096, [16, 256]],
])('a graph that is %i values wide is compiled for batches of %j', (width, expected) => {
  const sizes = [];
  const executor = {
    ...traced,
    compile: (fn, examples) => (sizes.push(examples[0].shape[0]), traced.compile(fn, examples)),
  };
  const model = { network: { input: 'x', layers: [] }, weights: {} };
  using runner = compileOnDemand(executor, model, [1], (_, x) => ({
    y: tf.max(tf.mul(x, tf.range(0, width)), 1),
  }));
  for (const rows of [5000, 3000, 3]) {
    const values = new Float32Array(rows).map((_, row) => row % 100);
    expect(runner.run({ shape: [rows, 1], values }).y.values).toEqual(
      values.map((value) => value * (width - 1)),
    );
  }
  expect(sizes).toEqual(expected);
});
