import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';

import { largestGap } from '../../../../test/support/tensors.ts';
import { cut, interpret, perceptron, tf } from '../index.ts';
import { initialWeights } from './weights.ts';

const x = tf.tensor([
  [1, -2],
  [0.5, 3],
]);
const networkOf = (spec = {}) => ({
  input: 'x',
  layers: perceptron({ input: 'x', output: 'y', widths: [2, 5, 4, 3], ...spec }),
});
const weightsOf = (network) =>
  Object.fromEntries(
    Object.entries(initialWeights(network, xoroshiro128plus(1))).map(
      ([name, { values, shape }]) => [name, tf.tensor(values, shape)],
    ),
  );

test('a perceptron computes relu(x W + b) W + b', () => {
  const weights = {
    'dense1.kernel': tf.tensor([
      [1, 0],
      [1, 1],
    ]),
    'dense1.bias': tf.tensor([0, 1]),
    'y.kernel': tf.tensor([[2], [3]]),
    'y.bias': tf.tensor([1]),
  };
  expect(interpret(networkOf({ widths: [2, 2, 1] }), weights)(x)('y').arraySync()).toEqual([
    [1],
    [20],
  ]);
});

test('each member of a stack is a perceptron of its own', () => {
  const stack = networkOf({ members: 3 });
  const weights = weightsOf(stack);
  const outputs = tf.unstack(interpret(stack, weights)(x)('y'));
  for (const [member, output] of outputs.entries()) {
    const own = Object.fromEntries(
      Object.entries(weights).map(([name, tensor]) => [
        name,
        tf.squeeze(tf.transpose(tf.unstack(tensor)[member])),
      ]),
    );
    expect(
      largestGap(tf.transpose(output).dataSync(), interpret(networkOf(), own)(x)('y').dataSync()),
    ).toBeLessThan(1e-6);
  }
});

test('the two parts of a cut network compose to the whole', () => {
  const network = networkOf();
  const weights = weightsOf(network);
  const [front, back] = cut(network, 'hidden1');
  const composed = interpret(back, weights)(interpret(front, weights)(x)('hidden1'))('y');
  expect(composed.arraySync()).toEqual(interpret(network, weights)(x)('y').arraySync());
  expect(() =>
    cut(
      { input: 'x', layers: [...network.layers, { kind: 'relu', name: 'side', input: 'x' }] },
      'hidden1',
    ),
  ).toThrow('side reads an earlier layer');
});

test('dropout is off without a key, and keeps the mean with one', () => {
  const network = { input: 'x', layers: [{ kind: 'dropout', name: 'y', input: 'x', rate: 0.75 }] };
  const ones = tf.ones([100, 100]);
  expect(interpret(network, {})(ones)('y')).toBe(ones);
  const dropped = interpret(network, {}, tf.tensor1d([1, 1], 'int32'))(ones)('y');
  expect(new Set(dropped.dataSync())).toEqual(new Set([0, 4]));
  expect(tf.mean(dropped).arraySync()).toBeCloseTo(1, 1);
});

test.each([undefined, 2])('gradients match finite differences, with %s members', (members) => {
  const network = networkOf({ members });
  const weights = weightsOf(network);
  for (const [name, weight] of Object.entries(weights)) {
    const loss = (value) =>
      tf.sum(tf.square(tf.sum(interpret(network, { ...weights, [name]: value })(x)('y'), 1)));
    const numeric = Array.from({ length: weight.size }, (_, i) => {
      const nudge = tf.reshape(tf.oneHot(i, weight.size, 1e-3, 0, 'float32'), weight.shape);
      return (
        (loss(tf.add(weight, nudge)).arraySync() - loss(tf.sub(weight, nudge)).arraySync()) / 2e-3
      );
    });
    expect(largestGap(tf.grad(loss)(weight).dataSync(), numeric)).toBeLessThan(5e-3);
  }
});
