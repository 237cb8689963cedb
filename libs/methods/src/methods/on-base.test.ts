import { eager, scope, tf } from '@credence/compute';
import { traced } from '@credence/compute/native';
import { sliceRows } from '@credence/contracts';
import { describe, expect, test } from 'vitest';

import {
  CLASSES,
  fitted,
  labelled,
  mean,
  onTop,
  predictions,
} from '../../../../test/support/methods.ts';
import { largestGap } from '../../../../test/support/tensors.ts';
import { survey } from '../bases/survey.ts';
import { postHocMethod } from '../catalogue.ts';
import { frozen } from '../training/attach.ts';
import { oneHot } from '../training/one-hot.ts';
import { varianceOf } from './bayescap.ts';
import { informationLoss, rateFor } from './rate-in.ts';

const IMAGE = [10, 10, 1];
const bases = {
  tables: fitted('softmax', { epochs: 3 }),
  images: fitted('softmax', { epochs: 1 }, { shape: IMAGE, rows: 64 }),
};
const rowsFor = (base) => labelled(20, survey(base).cuts[0].shape, 3).inputs;
const QUICK = { epochs: 1, batchSize: 32, width: 8, passes: 3, learningRate: 1e-4 };

describe.each([
  'cupid',
  'mc-dropout',
  'rate-in',
  'rue',
  'igrue',
  'in-noise',
  'med-dropout',
  'med-noise',
])('%s', (name) => {
  test.each(Object.entries(bases))(
    'on %s keeps its base, and scores alike traced and eager, whatever the batch',
    (_, base) => {
      const inputs = rowsFor(base);
      const version = onTop(base, name, QUICK);
      const all = predictions(version, inputs);
      expect(all.probabilities).toEqual(predictions(base, inputs).probabilities);
      expect(version.model.weights).toMatchObject(base.model.weights);

      const last = predictions(version, sliceRows(inputs, 19, 20), eager);
      for (const [score, values] of Object.entries(all.scores)) {
        expect(Math.abs(last.scores[score][0] - values[19])).toBeLessThan(mean(values) / 1000);
        expect(new Set(values).size).toBe(20);
      }
    },
  );
});

test("at every cut of a network, CUPID's predictions are the base's, bit for bit", () => {
  const { images: base } = bases;
  const inputs = rowsFor(base);
  const { probabilities } = predictions(base, inputs);
  const names = survey(base).cuts.map(({ name }) => name);
  expect(names).toEqual(['x', 'relu1', 'relu2', 'flatten1', 'features', 'logits']);
  for (const layer of names)
    expect(predictions(onTop(base, 'cupid', { ...QUICK, layer }), inputs).probabilities).toEqual(
      probabilities,
    );
});

test('CUPID trains to the same weights traced and eager', () => {
  const [expected, actual] = [{ executor: eager }, {}].map(
    (setup) => onTop(bases.images, 'cupid', { ...QUICK, layer: 'relu1' }, setup).model.weights,
  );
  for (const [name, { values }] of Object.entries(expected))
    expect(largestGap(actual[name].values, values)).toBeLessThan(1e-3);
});

test('a module learns the same whether the features are kept or computed in every step', () => {
  const rows = oneHot(labelled(64, IMAGE), CLASSES);
  const [kept, streamed] = [Infinity, 0].map((mostCached) => {
    using _tensors = scope();
    const { attach } = frozen(
      bases.images,
      { executor: traced, training: rows, validation: rows, seed: 1 },
      mostCached,
    );
    const { input, train } = attach(({ at }) => at('features'), {
      ...QUICK,
      epochs: 3,
      learningRate: 0.01,
    });
    return train({
      network: input.dense(CLASSES).named('y').network,
      loss: (output, _, y) => tf.sum(tf.square(tf.sub(output('y'), y)), 1),
    }).weights['y.kernel'].values;
  });
  expect(largestGap(streamed, kept)).toBeLessThan(1e-4);
});

test.each([
  ['reconstruction-net', 'x'],
  ['deep-ensemble', 'x'],
  ['mc-dropout', 'features'],
  ['posterior-network', 'latent'],
])('CUPID takes a base of %s, at %s', (name, layer) => {
  const base = fitted(name, { epochs: 1 }, { rows: 64 });
  const version = onTop(base, 'cupid', QUICK);
  expect(version.manifest.options.layer).toBe(layer);
  expect(mean(predictions(version, rowsFor(base)).scores.epistemic)).toBeGreaterThan(0);
});

test('a layer that the base lacks is refused with those that it has, and so is turning a table', () => {
  expect(() => onTop(bases.tables, 'cupid', { layer: 'relu9' })).toThrow(
    'It can at "x", "relu1", "features"',
  );
  expect(() => onTop(bases.tables, 'in-rotate')).toThrow('reads a table');
});

test('in-rotate finds no doubt in an image that looks the same every way', () => {
  const values = Float32Array.from({ length: 200 }, (_, i) => (i < 100 ? 1 : i % 10));
  const [even, striped] = predictions(onTop(bases.images, 'in-rotate'), {
    shape: [2, ...IMAGE],
    values,
  }).scores.in_rotate;
  expect(even).toBeLessThan(1e-12);
  expect(striped).toBeGreaterThan(1e-6);
});

test("Rate-In's loss is that of an erasure channel, and its rate meets the target", () => {
  // With no zeros, a dropped value is known to be lost. With half zeros, p = ½ leaves 1.5 ln 2 - 0.75 ln 3.
  const h = tf.tensor([
    [1, 2, 3, 4],
    [0, 0, 1, 1],
  ]);
  const lossAt = informationLoss(h);
  expect(lossAt(tf.tensor([0.5, 0.5])).arraySync()).toEqual(
    [0.5, 0.75 * Math.log2(3) - 0.5].map((loss) => expect.closeTo(loss, 5)),
  );
  expect(lossAt(rateFor(h, 0.2)).arraySync()).toEqual(
    [0.2, 0.2].map((loss) => expect.closeTo(loss, 2)),
  );
});

test("BayesCap's variance is Laplace's at a shape of 1, and the normal's at 2", () => {
  const variances = varianceOf({ logA: tf.log(tf.tensor([3, 3])), b: tf.tensor([1, 2]) });
  expect(variances.arraySync()).toEqual([18, 4.5].map((variance) => expect.closeTo(variance, 3)));
});

test('a module on a map learns more slowly than one on a vector, at which rate it would diverge', () => {
  const cupid = postHocMethod('cupid', 'classification');
  const rates = ['features', 'relu1'].map(
    (layer) => cupid.settle(cupid.options.parse({ layer }), survey(bases.images), 64).learningRate,
  );
  expect(rates).toEqual([0.005, 0.002]);
});
