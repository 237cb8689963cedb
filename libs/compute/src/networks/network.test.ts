import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';

import { largestGap, samples } from '../../../../test/support/tensors.ts';
import { cutsOf, interpret, Sketch, tf } from '../index.ts';
import { initialWeights, runningStatistics } from './weights.ts';

const x = tf.tensor([
  [1, -2],
  [0.5, 3],
]);
const networkOf = ({ hidden = [5, 4], units = 3, members = 0 } = {}) =>
  hidden
    .reduce((last, width) => last.dense(width, members).relu(), Sketch.input([2]))
    .dense(units, members)
    .named('y').network;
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
  expect(interpret(networkOf({ hidden: [2], units: 1 }), weights)(x)('y').arraySync()).toEqual([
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
        name.replace('Stack', ''),
        tf.squeeze(tf.transpose(tf.unstack(tensor)[member])),
      ]),
    );
    expect(
      largestGap(tf.transpose(output).dataSync(), interpret(networkOf(), own)(x)('y').dataSync()),
    ).toBeLessThan(1e-6);
  }
});

test('a pass may start at a cut, or go on from a replaced layer', () => {
  const network = networkOf();
  const forward = interpret(network, weightsOf(network));
  const whole = forward(x);
  expect(forward(whole('relu1'), 'relu1')('y').arraySync()).toEqual(whole('y').arraySync());

  const zeros = tf.zerosLike(whole('relu1'));
  const replaced = whole.with('relu1', zeros);
  expect(replaced('y').arraySync()).toEqual(forward(zeros, 'relu1')('y').arraySync());
  expect(replaced('dense1')).toBe(whole('dense1'));
});

test('a network can be cut only where nothing bypasses the layer', () => {
  const stem = Sketch.input([2]).dense(3).named('stem');
  const { network } = stem.dense(3).relu().add(stem).named('sum').dense(1).named('y');
  expect(cutsOf(network, ['y'])).toEqual(['x', 'stem', 'sum', 'y']);
  expect(cutsOf(network, ['y', 'relu1', 'y.kernel'])).toEqual(['x', 'stem']);
  expect(cutsOf(network, ['y', 'x'])).toEqual(['x']);
});

test('dropout is off without a key, and keeps the mean with one', () => {
  const network = { input: 'x', layers: [{ kind: 'dropout', name: 'y', input: 'x', rate: 0.75 }] };
  const ones = tf.ones([100, 100]);
  expect(interpret(network, {})(ones)('y')).toBe(ones);
  const dropped = interpret(network, {}, { key: tf.tensor1d([1, 1], 'int32') })(ones)('y');
  expect(new Set(dropped.dataSync())).toEqual(new Set([0, 4]));
  expect(tf.mean(dropped).arraySync()).toBeCloseTo(1, 1);
});

test('a convolution pads to keep the size, and its transpose is its adjoint', () => {
  const input = Sketch.input([3, 3, 1]);
  const { network } = input.conv(1, 3, 2).convTranspose(input.shape, 3, 2);
  const kernel = tf.ones([3, 3, 1, 1]);
  const image = tf.reshape(tf.range(1, 10), [1, 3, 3, 1]);
  const output = interpret(network, { 'conv1.kernel': kernel, 'convTranspose1.kernel': kernel })(
    image,
  );
  expect([...output('conv1').dataSync()]).toEqual([12, 16, 24, 28]);
  expect(tf.sum(tf.mul(image, output('convTranspose1'))).arraySync()).toBe(
    12 ** 2 + 16 ** 2 + 24 ** 2 + 28 ** 2,
  );
});

test('a network past the limit of weights is refused before any are made', () => {
  expect(() => weightsOf(Sketch.input([100_000]).dense(4096, 10).network)).toThrow(
    'past the limit of 300,000,000 weights',
  );
});

function everyImageLayer() {
  const input = Sketch.input([5, 4, 2]);
  const map = input.conv(3, 3, 2).batchNorm().sigmoid();
  const pooled = map.add(input.maxPool(3, 2).conv(3, 1)).globalAveragePool();
  const rebuilt = map.convTranspose(input.shape, 3, 2).maxPool(2, 2).flatten().dense(3);
  return Sketch.stack([Sketch.concat([pooled, rebuilt]), pooled.dense(6).sigmoid()])
    .sigmoid()
    .dense(2, 2)
    .named('y').network;
}

const images = tf.tensor(samples(3, 40, 2).inputs.values, [3, 5, 4, 2]);

test.each([
  ['dense layers', networkOf(), x, undefined],
  ['stacked ones', networkOf({ members: 2 }), x, undefined],
  ['image layers', everyImageLayer(), images, undefined],
  ['image layers in training', everyImageLayer(), images, { update() {} }],
])('gradients of %s match finite differences', (_, network, input, training) => {
  const weights = weightsOf(network);
  for (const [name, weight] of Object.entries(weights)) {
    if (runningStatistics(network).includes(name)) continue;
    const loss = (value) =>
      tf.sum(
        tf.square(
          tf.sum(interpret(network, { ...weights, [name]: value }, training)(input)('y'), 1),
        ),
      );
    const numeric = Array.from({ length: weight.size }, (_unused, i) => {
      const nudge = tf.reshape(tf.oneHot(i, weight.size, 1e-3, 0, 'float32'), weight.shape);
      return (
        (loss(tf.add(weight, nudge)).arraySync() - loss(tf.sub(weight, nudge)).arraySync()) / 2e-3
      );
    });
    expect(largestGap(tf.grad(loss)(weight).dataSync(), numeric)).toBeLessThan(5e-3);
  }
});
