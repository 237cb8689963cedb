import { sliceRows } from '@credence/contracts';
import { expect, test } from 'vitest';

import { largestGap } from '../../../../test/support/tensors.ts';
import { integratedGradients } from './integrated-gradients.ts';
import { kernelShap } from './kernel-shap.ts';

const eachRow = (fn) => (points) =>
  Float32Array.from(
    Array.from({ length: points.shape[0] }, (_, row) =>
      fn(sliceRows(points, row, row + 1).values),
    ).flat(),
  );

test('integrated gradients of ab + c² share the product and sum to the change', () => {
  const gradient = eachRow(([a, b, c]) => [b, a, 2 * c]);
  const x = { shape: [2, 3], values: Float32Array.of(2, 3, 2, 0, 0, 1) };
  expect(
    largestGap(integratedGradients(gradient, x, Float32Array.of(0, 0, 1)), [3, 3, 3, 0, 0, 0]),
  ).toBeLessThan(1e-5);
});

test("KernelSHAP gives exact Shapley values for few players, and a player's inputs move together", () => {
  // Three players win 6 only together, and the first also 1 alone. The last has two inputs.
  const f = eachRow(([a, b, c, d]) => 6 * a * b * c * d + a);
  const x = { shape: [1, 4], values: new Float32Array(4).fill(1) };
  expect(
    largestGap(kernelShap(f, x, new Float32Array(4), Int32Array.of(0, 1, 2, 2)), [3, 2, 1, 1]),
  ).toBeLessThan(1e-4);
});

test('with too many players to list their coalitions, it still recovers a linear function and a pair', () => {
  const players = Int32Array.from({ length: 20 }, (_, i) => i);
  const f = eachRow((x) => x.reduce((sum, value, i) => sum + i * value, 0) + 8 * x[0] * x[1]);
  const x = { shape: [1, 20], values: new Float32Array(20).fill(1) };
  expect(
    largestGap(
      kernelShap(f, x, new Float32Array(20), players),
      players.map((i) => i + (i < 2 ? 4 : 0)),
    ),
  ).toBeLessThan(1e-3);
});
