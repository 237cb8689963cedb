import { traced } from '@credence/compute/native';
import { seededRandom } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { afterAll, expect, test } from 'vitest';

import { ingest } from '../../../test/support/files.ts';
import { mean } from '../../../test/support/methods.ts';
import { encode } from '../../data/src/preprocessing.ts';
import { fitAndSweep, fitBundle, packBundle, unpackBundle } from './index.ts';
import { createRegressor } from './predictor.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());
const workbench = { db, executor: traced };

// The poster's figure 1: a curve whose noise grows to the right, with no data between -1 and 1.
// Its unit is far from 1, which scores must follow.
const curve = (x) => 5000 + 100 * Math.sin(1.5 * x);
const noise = (x) => 25 + 5 * x;
const random = seededRandom(1);
const lines = Array.from({ length: 3000 }, () => {
  const x = random.sign() * (1 + 3 * random.uniform());
  return `${x},${curve(x) + noise(x) * random.normal()}`;
});
const dataset = await ingest(['x,y', ...lines].join('\n'), { label: 'y' });
const SEEN = [-3.5, -3, -2.5, -2, -1.5, 1.5, 2, 2.5, 3, 3.5];
const GAP = [-0.4, -0.2, 0, 0.2, 0.4];

const request = (method, bundle, options = {}) => ({
  dataset,
  method,
  options,
  seed: 1,
  base: bundle && { reference: 'base@1', bundle },
});
const fit = async (...args) =>
  unpackBundle(packBundle(await fitBundle(workbench, request(...args))));
function predict(bundle, xs) {
  using regressor = createRegressor(traced, bundle);
  return regressor.run(encode(bundle.preprocessing, [Float64Array.from(xs)]));
}
/** The largest factor by which the predicted deviation misses the true one. */
const worstFactor = (variances, truth = noise) =>
  Math.exp(
    Math.max(...SEEN.map((x, i) => Math.abs(Math.log(Math.sqrt(variances[i]) / truth(x, i))))),
  );
const rise = (bundle, xs) =>
  mean(predict(bundle, xs).scores.epistemic) / mean(predict(bundle, SEEN).scores.epistemic);

const base = await fit('regressor');

test.each(['regressor', 'deep-ensemble', 'mc-dropout'])(
  '%s finds the curve and its noise',
  async (method) => {
    const { values, scores } = predict(await fit(method), SEEN);
    for (const [i, x] of SEEN.entries()) expect(Math.abs(values[i] - curve(x))).toBeLessThan(15);
    expect(worstFactor(scores.aleatoric ?? scores.variance)).toBeLessThan(1.6);
  },
);

test("a plain network's OOD score rises outside the data, and in its gap", () => {
  const scoresAt = (xs) => predict(base, xs).scores[base.manifest.oodScore];
  expect(Math.min(...scoresAt([-6, 0, 6]))).toBeGreaterThan(Math.max(...scoresAt(SEEN)));
});

test("an ensemble's members disagree away from the data", async () => {
  expect(rise(await fit('deep-ensemble'), [-6, 6])).toBeGreaterThan(3);
});

test("CUPID's aleatoric follows the noise, and its epistemic rises in the gap", async () => {
  const bundle = await fit('cupid', base);
  const { values, scores } = predict(bundle, SEEN);
  expect(values).toEqual(predict(base, SEEN).values);
  // The base's own miss of the curve is part of its error.
  const error = (x, i) => Math.hypot(noise(x), values[i] - curve(x));
  expect(worstFactor(scores.aleatoric, error)).toBeLessThan(1.3);
  expect(rise(bundle, GAP)).toBeGreaterThan(20);
});

test("CUPID's variance does not learn a few rows' errors by heart", async () => {
  // The noise is the same everywhere, so every difference between rows' variances is overfitting.
  const draw = () => Array.from({ length: 8 }, () => random.normal());
  const rows = Array.from({ length: 600 }, draw).map((x) => [...x, x[0] + random.normal()]);
  const few = { dataset: await ingest(['a,b,c,d,e,f,g,h,y', ...rows].join('\n'), { label: 'y' }) };
  const plain = await fitBundle(workbench, { ...request('regressor'), ...few });
  const bundle = await fitBundle(workbench, { ...request('cupid', plain), ...few });
  using regressor = createRegressor(traced, bundle);
  const columns = draw().map(() => Float64Array.from({ length: 200 }, () => random.normal()));
  const variances = regressor
    .run(encode(bundle.preprocessing, columns))
    .scores.aleatoric.toSorted();
  expect(variances[190] / variances[10]).toBeLessThan(4);
});

test('BayesCap, which sees only the prediction, has the right variance on average', async () => {
  const { bayescap } = predict(await fit('bayescap', base, { epochs: 5 }), SEEN).scores;
  expect(mean(bayescap) / mean(SEEN.map((x) => noise(x) ** 2))).toBeCloseTo(1, 0);
});

test('a sweep measures each depth, and gives the version that its chosen layer gives alone', async () => {
  const epochs = [];
  const { bundle, depths } = await fitAndSweep(workbench, {
    ...request('cupid', base, { layer: 'all', epochs: 1 }),
    onEpoch: ({ epoch }, total) => epochs.push(`${epoch}/${total}`),
  });
  expect(epochs).toEqual(['1/4', '2/4', '3/4', '4/4']);
  expect(depths.map(({ layer }) => layer)).toEqual(['relu1', 'features']);
  for (const { metrics } of depths)
    expect(new Set(metrics.map(({ score }) => score))).toEqual(new Set(['aleatoric', 'epistemic']));
  const [{ layer }] = depths.filter(({ chosen }) => chosen);
  const alone = await fitBundle(workbench, request('cupid', base, { layer, epochs: 1 }));
  expect(Buffer.compare(packBundle(bundle), packBundle(alone))).toBe(0);
});
