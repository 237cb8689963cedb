import { interpret, Sketch, tf } from '@credence/compute';
import { describe, expect, test } from 'vitest';

import { fitted, labelled, predictions } from '../../../../test/support/methods.ts';
import { largestGap } from '../../../../test/support/tensors.ts';
import { autoencoders } from '../networks/autoencoders.ts';
import { resNet18 } from '../networks/resnet.ts';
import { reconstructionNet } from './reconstruction-net.ts';

/** A network that has these reconstructions and weights, each a list per class, for one row. */
const stub = (reconstruction, omega) => (name) =>
  tf.expandDims(name === 'logOmega' ? tf.log(omega) : tf.tensor(reconstruction), 2);
const given = (output, x) => (name) => (name === 'x' ? x : output(name));
const predict = (output, x) => reconstructionNet.predict(given(output, x));
const numbers = (tensor) => Array.from(tensor.dataSync(), (value) => Number(value.toFixed(5)));

test('the equations, worked by hand', () => {
  // x = (1, 2). Class 0 rebuilds (0, 2), so e = (1, 0); class 1 rebuilds (1, 4), so e = (0, 4).
  // With ω₀ = (3, 1) and ω₁ = (1, ½), ε = (3, 2): class 1 wins despite its larger error.
  const output = stub(
    [
      [0, 2],
      [1, 4],
    ],
    [
      [3, 1],
      [1, 0.5],
    ],
  );
  const x = tf.tensor([[1, 2]]);
  const p = 1 / (1 + Math.E);

  const { outputs: logits, scores, explanations, reconstructions } = predict(output, x);
  expect(numbers(logits)).toEqual([-3, -2]);
  expect(scores.aleatoric().dataSync()[0]).toBeCloseTo(
    -p * Math.log(p) - (1 - p) * Math.log(1 - p),
    6,
  );
  expect(numbers(scores.distributional())).toEqual([4]);
  expect(numbers(explanations.weighted())).toEqual([0, 2]);
  expect(reconstructions().arraySync()).toEqual([
    [
      [0, 2],
      [1, 4],
    ],
  ]);

  let loss;
  const train = (objective) => {
    loss = objective.loss(given(output, x), x, tf.tensor([[1, 0]])).dataSync()[0];
    throw new Error('enough');
  };
  const options = reconstructionNet.options.parse({ beta: 2 });
  expect(() =>
    reconstructionNet.fit({ options, input: Sketch.input([2]), classes: 2, train }),
  ).toThrow('enough');
  expect(loss).toBeCloseTo(-Math.log(p) + 2 * 1, 5);
});

describe("the paper's toy cases (A.5)", () => {
  const x = tf.tensor([[1, 2, 3]]);
  const far = [9, 9, 9];
  const weighted = (rebuilt, omega) =>
    numbers(predict(stub([rebuilt, far], [omega, [1, 1, 1]]), x).explanations.weighted());

  test('implementation invariance: a shallow and a deep network of one function explain alike', () => {
    const explained = (hidden) => {
      const { network } = autoencoders(Sketch.input([3]), 2, {
        architecture: 'mlp',
        hidden,
        latent: 3,
      });
      // On positive inputs, identity layers and ReLUs change nothing. The last layer scales.
      const weights = { logOmega: tf.zeros([2, 3, 1]) };
      for (const { name } of network.layers.filter(({ kind }) => kind === 'denseStack')) {
        const scales = name === 'reconstruction' ? [0.5, 3] : [1, 1];
        weights[`${name}.kernel`] = tf.stack(scales.map((scale) => tf.mul(scale, tf.eye(3))));
        weights[`${name}.bias`] = tf.zeros([2, 3, 1]);
      }
      return numbers(
        reconstructionNet.predict(interpret(network, weights)(x)).explanations.weighted(),
      );
    };
    expect([explained([]), explained([3, 3])]).toEqual([
      [0.25, 1, 2.25],
      [0.25, 1, 2.25],
    ]);
  });

  test('sensitivity: a feature with no weight gets no blame, however badly it is rebuilt', () => {
    expect(weighted([0, 0, 100], [1, 2, 0])).toEqual([1, 8, 0]);
  });

  test("consistency: raising a feature's weight raises its blame, and no other's", () => {
    expect([weighted([0, 0, 0], [1, 1, 1]), weighted([0, 0, 0], [1, 3, 1])]).toEqual([
      [1, 4, 9],
      [1, 12, 9],
    ]);
  });
});

test('an odd value that is rebuilt exactly has no error, but the combined explanation still blames it', () => {
  const usual = {
    'novelty.usualErrors': [[2, 2]],
    'novelty.usualReconstructions': [[1, 1]],
    'novelty.usualDepartures': [[4, 4]],
  };
  const output = (name) =>
    usual[name]
      ? tf.tensor([...usual[name], ...usual[name]])
      : stub(
          [
            [9, 1],
            [0, 0],
          ],
          [
            [1, 1],
            [1, 1],
          ],
        )(name);
  const { standardised, combined } = predict(output, tf.tensor([[9, 3]])).explanations;
  expect([numbers(standardised()), numbers(combined())]).toEqual([
    [0, 2],
    [16, 2],
  ]);
});

test('novelty keeps rising far past anything that was seen', () => {
  const values = Float32Array.from([1, 10, 100, 1000].flatMap((far) => [far, -far, 0, 0, far, 0]));
  const { novelty } = predictions(fitted('reconstruction-net', { epochs: 3 }), {
    shape: [4, 6],
    values,
  }).scores;
  expect(novelty.every((value, i) => i === 0 || value > 2 * novelty[i - 1])).toBe(true);
});

describe('ResNet-18', () => {
  test("has the published 11,166,912 convolution weights, and its inverse restores an image's shape", () => {
    const input = Sketch.input([224, 224, 3]);
    const { features, maps } = resNet18(input);
    const convolutions = input.network.layers.filter(({ kind }) => kind === 'conv');
    expect(
      convolutions.reduce((sum, { size, inputs, units }) => sum + size ** 2 * inputs * units, 0),
    ).toBe(11_166_912);
    expect([maps.at(-1).shape, features.shape]).toEqual([[7, 7, 512], [512]]);
    expect(
      autoencoders(Sketch.input([224, 199, 3]), 2, { architecture: 'resnet18' }).shape,
    ).toEqual([224 * 199 * 3]);
  });

  test('trains as an encoder with a decoder for each class', () => {
    const shape = [9, 7, 3];
    const version = fitted(
      'reconstruction-net',
      { architecture: 'resnet18', epochs: 1, batchSize: 6 },
      { shape, rows: 12 },
    );
    const { probabilities } = predictions(version, labelled(1, shape).inputs);
    expect(largestGap([probabilities.reduce((a, b) => a + b)], [1])).toBeLessThan(1e-9);
    expect(version.model.network.layers.find(({ kind }) => kind === 'stack').sources).toHaveLength(
      3,
    );
  });
});
