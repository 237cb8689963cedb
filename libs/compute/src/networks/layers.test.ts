import { seededGenerator } from '@credence/contracts';
import { expect, test } from 'vitest';

import { gradientGaps } from '../../../../test/support/gradients.ts';
import { network } from '../index.ts';
import { initialWeights } from './weights.ts';

const conv = { kind: 'conv', size: 3, stride: 1, inputs: 4, units: 6 };

test.each([
  { ...conv, bias: true },
  { ...conv, size: [1, 3], stride: [2, 1], padding: [0, 1, 2, 0] },
  { ...conv, groups: 2, stride: 2 },
  { ...conv, groups: 4, units: 8, stride: 2, padding: [1, 1, 1, 1] },
  { ...conv, dilation: 2, padding: [2, 2, 2, 2] },
  { ...conv, groups: 4, units: 4, dilation: [2, 3], padding: [1, 1, 3, 3] },
  { kind: 'maxPool', size: 3, stride: 2, padding: [1, 2, 1, 2] },
  { kind: 'averagePool', size: 3, stride: 2, padding: [1, 2, 1, 2] },
  { kind: 'averagePool', size: 3, stride: 2 },
  { kind: 'pad', padding: [1, -1, -2, 2] },
  { kind: 'pad', padding: [2, 1, 0, 3], mirror: 'reflect' },
  { kind: 'pad', padding: [0, 0, 1, 2], mirror: 'symmetric' },
  { kind: 'resize', amounts: [2, 1.5], relative: true, align: 'centres', method: 'linear' },
  { kind: 'resize', amounts: [3, 9], relative: false, align: 'corners', method: 'cubic' },
  { kind: 'transpose', order: [2, 0, 1] },
  { kind: 'pick', indices: [3, 0, 0] },
  ...['mean', 'sum', 'max'].map((by) => ({ kind: 'reduce', by, axes: [0, 1] })),
  ...['abs', 'elu', 'erf', 'exp', 'softplus', 'square', 'tanh'].map((by) => ({ kind: 'map', by })),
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
