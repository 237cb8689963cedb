import { interpret, Sketch, tf, toTensor } from '@credence/compute';
import { describe, expect, test } from 'vitest';

import { fitted, labelled, mean, predictions } from '../../../../test/support/methods.ts';
import { flatten, largestGap } from '../../../../test/support/tensors.ts';
import {
  digamma,
  dirichletEntropy,
  divergenceFromUniform,
  logGamma,
} from '../mathematics/dirichlet.ts';
import { mixture } from '../mathematics/mixture.ts';
import { evidential } from './evidential.ts';
import { logDensity } from './posterior-network.ts';
import { softmax } from './softmax.ts';

// The behaviour that defines each baseline.

const { inputs } = labelled(300, [6], 3);
const outputOf = ({ model }, x) =>
  interpret(
    model.network,
    Object.fromEntries(
      Object.entries(model.weights).map(([name, array]) => [name, toTensor(array)]),
    ),
  )(toTensor(x));
const withOptions = (version, options) => ({
  ...version,
  manifest: { ...version.manifest, options: { ...version.manifest.options, ...options } },
});

test("softmax's error score still ranks rows whose top probability rounds to 1", () => {
  const { scores } = softmax.predict(() =>
    tf.tensor([
      [0, 30],
      [40, 0],
    ]),
  );
  expect([...scores.one_minus_max_p().dataSync()].map(Math.log)).toEqual([
    expect.closeTo(-30, 4),
    expect.closeTo(-40, 4),
  ]);
});

test('a mixture averages probabilities, and tells disagreement from shared doubt', () => {
  // Two passes. On the first row each is sure of another class; on the second both are torn.
  const { outputs: logits, scores } = mixture(
    tf.tensor([
      [
        [30, 0],
        [0, 0],
      ],
      [
        [0, 0],
        [30, 0],
      ],
    ]),
  );
  expect(largestGap(tf.softmax(logits).dataSync(), [0.5, 0.5, 0.5, 0.5])).toBeLessThan(1e-6);
  expect(largestGap(scores.entropy().dataSync(), [Math.LN2, Math.LN2])).toBeLessThan(1e-6);
  expect(largestGap(scores.mutual_information().dataSync(), [Math.LN2, 0])).toBeLessThan(1e-6);
  expect(largestGap(scores.spread().dataSync(), [0.5, 0])).toBeLessThan(1e-6);
});

test("MC dropout's passes have different masks, and come to the plain network with none", () => {
  const version = fitted('mc-dropout', { epochs: 3 });
  expect(
    Math.min(...predictions(withOptions(version, { passes: 2 }), inputs).scores.spread),
  ).toBeGreaterThan(0);
  const plain = predictions(withOptions(version, { rate: 0 }), inputs);
  expect(Math.max(...plain.scores.spread)).toBeLessThan(1e-6);
  expect(
    largestGap(plain.probabilities, tf.softmax(outputOf(version, inputs)('logits')).dataSync()),
  ).toBeLessThan(1e-5);
});

test("each of an ensemble's members classifies by itself, and they disagree away from the data", () => {
  const version = fitted('deep-ensemble', { epochs: 10, patience: 0 });
  const members = tf.argMax(outputOf(version, inputs)('logits'), 1).arraySync();
  expect(members).toHaveLength(5);
  for (const member of members)
    expect(mean(member.map((c, row) => Number(c === row % 3)))).toBeGreaterThan(0.85);
  const far = {
    ...inputs,
    values: inputs.values.map((value, i) => (i % 6 < 3 ? 20 * value : -20 * inputs.values[i - 3])),
  };
  const [near, away] = [inputs, far].map((rows) =>
    mean(predictions(version, rows).scores.mutual_information),
  );
  expect(away).toBeGreaterThan(5 * near);
});

test("a BNN's weights spread toward the prior as its weight grows, and so do its predictions", () => {
  const [weak, strong] = [0, 1].map((klWeight) => {
    const version = fitted('bnn', { epochs: 20, klWeight, hidden: [16] });
    const sigmas = flatten({ only: version.model.weights['kernel1LogSigma.value'] }).map(Math.exp);
    return { sigma: mean(sigmas), spread: mean(predictions(version, inputs).scores.spread) };
  });
  expect(strong.sigma).toBeGreaterThan(5 * weak.sigma);
  expect(strong.spread).toBeGreaterThan(3 * weak.spread);
  expect(weak.spread).toBeGreaterThan(0);
});

describe('Dirichlet distributions', () => {
  test('Γ and ψ have their known values', () => {
    const gamma = 0.577_215_66;
    expect(
      largestGap(logGamma(tf.tensor([1, 1.5, 5])).dataSync(), [
        0,
        Math.log(Math.sqrt(Math.PI) / 2),
        Math.log(24),
      ]),
    ).toBeLessThan(1e-5);
    expect(
      largestGap(digamma(tf.tensor([1, 3, 1e6])).dataSync(), [-gamma, 1.5 - gamma, Math.log(1e6)]),
    ).toBeLessThan(1e-5);
  });

  test('Beta(2, 1) has the entropy 1/2 - log 2, and the uniform one no divergence', () => {
    expect(dirichletEntropy(tf.tensor([[2, 1]])).dataSync()[0]).toBeCloseTo(0.5 - Math.LN2, 4);
    expect(divergenceFromUniform(tf.ones([1, 4])).dataSync()[0]).toBeCloseTo(0, 4);
  });
});

test('the evidential loss, worked by hand, with its KL term rising from nothing', () => {
  // α = (3, 2), so p = (0.6, 0.4) and S = 5. For class 0 the misleading part is Dir(1, 2).
  const output = () => tf.log([[2, 1]]);
  const options = evidential.options.parse({ klWeight: 1 });
  const { loss } = evidential.fit({
    options,
    input: Sketch.input([2]),
    classes: 2,
    train: (objective) => objective,
  });
  const at = (progress) =>
    loss(output, null, tf.tensor([[1, 0]]), { progress: tf.scalar(progress) }).dataSync()[0];
  const [risk, divergence] = [2 * (0.16 + 0.24 / 6), Math.LN2 - 0.5];
  expect(
    largestGap([0, 1 / 6, 1].map(at), [risk, risk + divergence / 2, risk + divergence]),
  ).toBeLessThan(1e-4);
  expect(evidential.predict(output).scores.vacuity().dataSync()[0]).toBeCloseTo(0.4, 6);
});

describe('a Posterior Network', () => {
  const version = fitted('posterior-network', { epochs: 10, latent: 2 });

  test("spreads each class's training rows over the latent space: its density integrates to 1", () => {
    const output = outputOf(version, inputs);
    const step = 0.04;
    const grid = tf.reshape(
      tf.stack(tf.meshgrid(tf.range(-14, 14, step), tf.range(-14, 14, step)), 2),
      [-1, 2],
    );
    const density = tf.exp(logDensity((name) => (name === 'latent' ? grid : output(name)), 6));
    expect(largestGap(tf.mul(tf.sum(density, 0), step ** 2).dataSync(), [1, 1, 1])).toBeLessThan(
      0.01,
    );
  });

  test('falls back to its flat prior far from the data', () => {
    const far = predictions(version, {
      ...inputs,
      values: inputs.values.map((value) => 1000 * value),
    });
    expect(mean(far.scores.epistemic)).toBeGreaterThan(0.98);
    expect(mean(predictions(version, inputs).scores.epistemic)).toBeLessThan(0.2);
  });
});
