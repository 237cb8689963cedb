import { seededGenerator } from '@credence/contracts';
import { expect, test } from 'vitest';

import { gradientGaps } from '../../../../test/support/gradients.ts';
import { network } from '../index.ts';
import { initialWeights } from './weights.ts';

const conv = { kind: 'conv', size: 3, stride: 1, inputs: 4, units: 6 };

test.each([
  { ...conv, bias: true },
  { kind: 'affine', units: 4 },
  { kind: 'clip', min: 0, max: 6 },
  { kind: 'clip', min: -0.5, max: 1 },
  { kind: 'leakyRelu', slope: 0.2 },
  { kind: 'depthToSpace', size: 2 },
  { kind: 'reshape', shape: [10, 12] },
])('the gradient of %j is right, eager and traced', (layer) => {
  const graph = network.parse({ input: 'x', layers: [{ ...layer, name: 'y', input: 'x' }] });
  const model = { network: graph, weights: initialWeights(graph, seededGenerator(1)) };
  const gaps = gradientGaps(model, 'y', [2, 5, 6, 4]);
  expect(gaps.traced).toBeLessThan(1e-5);
  expect(gaps.finite).toBeLessThan(5e-3);
});
