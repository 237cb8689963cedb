import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { traced } from '@credence/compute/native';
import { DEFAULT_OPERATING_POINT, evaluationSummary, seededRandom } from '@credence/contracts';
import { fitReading, openDatabase } from '@credence/data';
import { unzipSync } from 'fflate';
import { afterAll, describe, expect, test } from 'vitest';

import { ingest, refusal, scratchPath, zip } from '../../../../test/support/files.ts';
import { bars } from '../../../../test/support/images.ts';
import { curves } from '../../../registry/src/analysis/curves.ts';
import { draws } from '../../../registry/src/analysis/draws.ts';
import { mistakes } from '../../../registry/src/analysis/samples.ts';
import { adoptModel } from '../adoption/adopt.ts';
import { fitBundle } from '../training/fit.ts';
import { evaluateBundle } from './evaluate.ts';
import { measureBundle } from './measure.ts';
import { validateBundle } from './validate.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());
const workbench = { db, executor: traced };

async function evaluated(bundle, trainedOn, request = {}) {
  const folder = scratchPath();
  mkdirSync(folder);
  const target = join(folder, 'predictions.parquet');
  const usual = { dataset: trainedOn, split: 'test', ood: [] };
  const summary = evaluationSummary.parse(
    await evaluateBundle(
      workbench,
      bundle,
      { trainedOn, operatingPoint: DEFAULT_OPERATING_POINT, ...usual, ...request },
      target,
    ),
  );
  // In every task, what a comparison draws from the file is what the evaluation reported.
  const source = { ...bundle.manifest, file: 'predictions.parquet' };
  for (const [ood, { drawn }] of await draws(folder, source))
    for (const { name, score, value } of drawn) {
      const reported = summary.metrics.find(
        (each) => each.name === name && each.ood === ood && each.score === score,
      );
      const gap =
        Number.isNaN(value) && reported.value === null ? 0 : value - (reported.value ?? NaN);
      expect([name, ood, gap]).toEqual([name, ood, expect.closeTo(0, 9)]);
    }
  const [worst] = await mistakes(folder, { ...source, first: 1 });
  expect([worst.error > 0, (await curves(folder, source)).sparsification.removed[0]]).toEqual([
    true,
    0,
  ]);
  return {
    ...summary,
    folder,
    value: (name) => summary.metrics.find((each) => each.name === name).value,
    stored: await db.query('FROM read_parquet(?) WHERE ood IS NULL', [target]),
  };
}

const array = (shape, values) => ({ shape, values: Float32Array.from(values) });
const meanOf = (rows, valueOf) => rows.reduce((sum, row) => sum + valueOf(row), 0) / rows.length;

/** One dense layer on the table's one column. */
async function linear(dataset, kernel, bias = kernel.map(() => 0)) {
  const units = kernel.length;
  const layers = [{ kind: 'dense', name: 'y', input: 'x', inputs: 1, units }];
  const weights = { 'y.kernel': array([1, units], kernel), 'y.bias': array([units], bias) };
  const model = { network: { input: 'x', layers }, weights };
  const reading = await fitReading(db, dataset);
  return adoptModel(workbench, { dataset, reading, model, output: 'y', options: {} });
}

function table(labelOf) {
  const { uniform, normal } = seededRandom(1);
  const lines = Array.from({ length: 1500 }, uniform).map((x) => `${x},${labelOf(x, normal())}`);
  return ingest(['x,y', ...lines].join('\n'), { label: 'y', keep: ['x'] });
}

describe('regression', async () => {
  const dataset = await table((x, noise) => 100 + 30 * x + 4 * x * noise);

  test('the stored predictions give the reported figures', async () => {
    const request = { dataset, method: 'regressor', options: { epochs: 40 }, seed: 1 };
    const bundle = await fitBundle(workbench, request);
    const { value, stored, examples, warnings, metrics } = await evaluated(bundle, dataset);
    expect(value('rmse')).toBeLessThan(3);
    expect(value('coverage')).toBeCloseTo(0.95, 1);
    expect([
      meanOf(stored, ({ label, prediction }) => Math.abs(label - prediction)),
      meanOf(stored, ({ label, low, high }) => Number(low <= label && label <= high)),
      meanOf(stored, ({ low, high }) => high - low),
    ]).toEqual(['mae', 'coverage', 'interval_width'].map((name) => expect.closeTo(value(name), 9)));
    const { label, low, high } = stored.find(({ id }) => id === examples[0].id);
    expect(examples[0]).toMatchObject({ label: String(label), interval: { low, high } });
    expect(metrics.map(({ ood }) => ood)).toContain('shifted:1');
    expect(warnings).toEqual([]);
    await expect(
      validateBundle(workbench, bundle, { dataset, metric: 'accuracy' }),
    ).rejects.toMatchObject(refusal('not a metric of regression'));
  });

  test('an import is conditional, and suspected if the mean does as well', async () => {
    const right = await evaluated(await linear(dataset, [30 / Math.sqrt(12)], [115]), dataset);
    expect(right.warnings).toEqual([expect.stringContaining('hold only if it was not')]);
    const wrong = await evaluated(await linear(dataset, [0.01], [115]), dataset);
    expect(wrong.warnings[1]).toMatch(/predicting the mean.*columns.*scale, mean and std/);
  });

  test('images can be labelled with numbers', async () => {
    const files = await bars(60);
    const lines = Object.keys(files).map((name, i) => `${name},${(i % 2) + i / 1000}`);
    const labels = ['file,turn', ...lines].join('\n');
    const images = await ingest(zip({ ...files, 'labels.csv': labels }), { label: 'turn' });
    const request = { dataset: images, method: 'regressor', options: { epochs: 1 }, seed: 1 };
    const { examples, stored } = await evaluated(await fitBundle(workbench, request), images);
    expect(examples[0].picture).toMatch(/^data:image\/png/);
    expect(stored[0]).toMatchObject({ prediction: expect.any(Number), low: null, verdict: null });
  });
});

test('an imported classifier is told apart as right, misordered or near chance', async () => {
  const dataset = await table((x, noise) => (x + 0.05 * noise > 0.5 ? 'up' : 'down'));
  const doubts = async (...weights) =>
    (await evaluated(await linear(dataset, ...weights), dataset)).warnings.slice(1);
  expect(await doubts([-1, 1])).toEqual([]);
  expect(await doubts([1, -1])).toEqual([expect.stringContaining('says "down" for "up"')]);
  expect(await doubts([0, 0], [1, 0])).toEqual([expect.stringMatching(/near chance.*classes/)]);
});

describe('super-resolution', async () => {
  const task = 'super-resolution';
  const files = await bars(40, { side: 21 });
  const dataset = await ingest(zip(files), { task });

  /** Repeats each pixel, multiplied by the gain. */
  function repeater(gain) {
    const layers = [
      { kind: 'conv', name: 'copies', input: 'x', size: 1, stride: 1, inputs: 1, units: 4 },
      { kind: 'depthToSpace', name: 'y', input: 'copies', size: 2 },
    ];
    const weights = { 'copies.kernel': array([1, 1, 1, 4], [gain, gain, gain, gain]) };
    const upscale = { factor: 2, enlargesFirst: false, multiple: 1 };
    const preprocessing = { features: [], scaling: 'standard', image: [8, 8, 1], upscale };
    return adoptModel(workbench, {
      dataset,
      reading: { preprocessing, label: '', classes: [] },
      model: { network: { input: 'x', layers }, weights },
      output: 'y',
      options: {},
    });
  }

  test('each image has its row, its maps and the same metrics either way', async () => {
    const bundle = await repeater(1);
    const ood = [{ ...(await ingest(zip(await bars(4)))), reference: 'other@1' }];
    const { stored, value, folder, examples, metrics, warnings } = await evaluated(
      bundle,
      dataset,
      { ood },
    );
    expect(metrics).toEqual(
      await measureBundle(workbench, bundle, { dataset, splits: ['test'], ood }),
    );
    expect(value('psnr')).toBeGreaterThan(15);
    expect(meanOf(stored, ({ psnr }) => psnr)).toBeCloseTo(value('psnr'), 9);
    expect(value('ood_auroc')).toBe(0.5);
    expect(warnings).toHaveLength(1);
    expect(Object.keys(unzipSync(readFileSync(join(folder, 'maps.npz'))))).toEqual(
      stored.flatMap(({ maps }) =>
        ['prediction', 'score_variance'].map((name) => `${String(maps)}_${name}.npy`),
      ),
    );
    expect(examples.map(({ title }) => title)).toEqual(['At random', 'From other@1']);
    expect(examples[0].maps.map(({ name }) => name)).toEqual(['prediction', 'error', 'variance']);
  });

  test('a wrong scale is suspected, and renamed training images are counted', async () => {
    const bundle = await repeater(1 / 255);
    const renamed = Object.values(files).map((file, i) => [`copy${i}.png`, file]);
    const copy = await ingest(zip(Object.fromEntries(renamed)), { task });
    const { warnings, fittedRows } = await evaluated(bundle, dataset, {
      dataset: { ...copy, reference: 'copy@1' },
      split: 'all',
    });
    expect(warnings[1]).toMatch(/dB below bicubic.*255 is the usual one/);
    expect(fittedRows).toBe(32);
  });
});
