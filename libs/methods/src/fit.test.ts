import { readFileSync } from 'node:fs';

import { traced } from '@credence/compute/native';
import { DEFAULT_OPERATING_POINT, SPLITS } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { afterAll, expect, test } from 'vitest';

import { ingest, scratchPath, zip } from '../../../test/support/files.ts';
import { bars } from '../../../test/support/images.ts';
import { patients } from '../../../test/support/tables.ts';
import { readIndex } from '../../data/src/row-index.ts';
import { readingOf } from './bundle.ts';
import { evaluateBundle, fitBundle, packBundle, unpackBundle } from './index.ts';
import { readTraining } from './training/samples.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());
const workbench = { db, executor: traced };

const operatingPoint = DEFAULT_OPERATING_POINT;
const dataset = await ingest(patients(3000), { label: 'state' });
const job = { dataset, method: 'reconstruction-net', options: { epochs: 15 }, seed: 1 };
const bundle = await fitBundle(workbench, job);

async function measure(model, oodCsv, target = scratchPath()) {
  const ood = [await ingest(oodCsv)];
  const { metrics } = await evaluateBundle(
    workbench,
    model,
    { trainedOn: dataset, dataset, split: 'test', ood, operatingPoint },
    target,
  );
  return (name) =>
    metrics.find(
      (each) => each.name === name && [null, model.manifest.oodScore].includes(each.score),
    );
}

test('it learns, notices a shift, and keeps its promised rates', async () => {
  const metric = await measure(bundle, patients(300, { seed: 2, shift: 1 }));
  expect(metric('accuracy').value).toBeGreaterThan(0.85);
  expect(metric('ood_auroc').value).toBeGreaterThan(0.85);
  expect(metric('coverage').value).toBeCloseTo(0.95, 1);
  expect(metric('false_alarm_rate').value).toBeCloseTo(0.05, 1);
});

test('a training split that is too large to hold is streamed, every row of it, and learns as well', async () => {
  const reading = { ...readingOf(bundle), target: null };
  const rowsOf = ({ inputs: { shape, values } }) =>
    Array.from({ length: shape[0] }, (_, row) =>
      values.subarray(row * shape[1], (row + 1) * shape[1]).join(),
    );
  const { parts } = await readTraining(db, dataset, reading, 10_000);
  expect(parts.length).toBeGreaterThan(5);
  expect(new Set(parts.flatMap((read) => rowsOf(read())))).toEqual(
    new Set(rowsOf(await readTraining(db, dataset, reading))),
  );

  const streamed = await fitBundle({ ...workbench, mostHeld: 10_000 }, job);
  const [held, own] = [await measure(bundle, patients(50)), await measure(streamed, patients(50))];
  expect(own('auc').value).toBeCloseTo(held('auc').value, 1);
  expect(own('accuracy').value).toBeGreaterThan(0.85);
});

test('fresh familiar rows are not unfamiliar, but an unseen category is', async () => {
  const fresh = patients(300, { seed: 3 });
  expect((await measure(bundle, fresh))('ood_auroc').value).toBeCloseTo(0.5, 1);
  expect(
    (await measure(bundle, fresh.replaceAll(/north|south/g, 'east')))('ood_auroc').value,
  ).toBeGreaterThan(0.9);
});

test('the stored predictions give the reported accuracy', async () => {
  const target = scratchPath();
  const metric = await measure(bundle, patients(20), target);
  const sql =
    "SELECT avg(((p_ill > p_well) = (label = 'ill'))::INT) AS accuracy FROM read_parquet(?) WHERE ood IS NULL";
  expect(await db.query(sql, [target])).toEqual([{ accuracy: metric('accuracy').value }]);
});

test('a bundle survives packing', () => {
  expect(unpackBundle(packBundle(bundle))).toEqual(bundle);
});

test('held-out test rows have no effect on a bundle, and one seed gives the same bytes', async () => {
  const file = scratchPath();
  const testRows = [...(await readIndex(dataset.index)).splits.entries()]
    .filter(([, split]) => SPLITS[split] === 'test')
    .map(([row]) => row);
  await db.query(
    `CREATE TABLE altered AS SELECT * REPLACE (if(file_row_number IN (${testRows.join()}), 1e6, c0) AS c0) FROM read_parquet(?)`,
    [dataset.values],
  );
  await db.query('COPY altered TO ? (FORMAT parquet)', [file]);
  const again = await fitBundle(workbench, { ...job, dataset: { ...dataset, values: file } });
  expect(Buffer.compare(packBundle(again), packBundle(bundle))).toBe(0);
});

test('a bundle of format 1 still gives the figures that it gave when it was stored', async () => {
  const stored = unpackBundle(readFileSync(new URL('../fixtures/format-1.zip', import.meta.url)));
  const fresh = { ...(await ingest(patients(200, { seed: 9 }))), reference: 'fresh@1' };
  const { metrics } = await evaluateBundle(
    workbench,
    stored,
    { trainedOn: dataset, dataset: fresh, split: 'all', ood: [], operatingPoint },
    scratchPath(),
  );
  const value = (name) => metrics.find((each) => each.name === name).value;
  expect([value('nll'), value('false_alarm_rate'), value('coverage')]).toEqual([
    expect.closeTo(0.39198, 5),
    0.05,
    0.995,
  ]);
});

test('a bundle of format 1 can be a base', async () => {
  const stored = unpackBundle(readFileSync(new URL('../fixtures/format-1.zip', import.meta.url)));
  const near = await fitBundle(workbench, {
    ...job,
    method: 'knn',
    options: {},
    base: { reference: 'old@1', bundle: stored },
  });
  expect(unpackBundle(packBundle(near)).manifest).toMatchObject({
    format: 3,
    scores: ['knn', 'aleatoric', 'distributional'],
  });
  expect(near.calibration.scores.knn.at(-1)).toBeGreaterThan(0);
});

const summaryOf = (model, table = dataset, ood = []) =>
  evaluateBundle(
    workbench,
    model,
    { trainedOn: table, dataset: table, split: 'test', ood, operatingPoint },
    scratchPath(),
  );

test('with no OOD data, the built-in shifts give an OOD result that rises with their severity', async () => {
  const { metrics } = await summaryOf(bundle);
  const aurocs = metrics.filter(({ name, score }) => name === 'ood_auroc' && score === 'novelty');
  expect(aurocs.map(({ ood }) => ood)).toEqual(
    ['shifted', 'rescaled', 'shuffled'].flatMap((kind) =>
      [1, 2, 3].map((severity) => `${kind}:${severity}`),
    ),
  );
  for (const i of [0, 3, 6]) expect(aurocs[i + 2].low).toBeGreaterThan(aurocs[i].value);
});

test('explanations find a perturbed column, and are measured beside the baselines and chance', async () => {
  const options = {
    epochs: 15,
    scaling: 'min-max',
    oversample: true,
    explainers: ['integrated_gradients', 'kernel_shap'],
  };
  const { metrics, examples } = await summaryOf(await fitBundle(workbench, { ...job, options }));
  const top = Object.fromEntries(
    metrics.filter(({ name }) => name === 'explanation_top1').map((each) => [each.score, each]),
  );
  expect(Object.keys(top)).toEqual([
    'combined',
    'standardised',
    'weighted',
    ...options.explainers,
    'chance',
  ]);
  expect(top.chance.value).toBe(0.25);
  expect(top.standardised.low).toBeGreaterThan(0.25);
  expect(top.combined.value).toBeGreaterThan(top.standardised.value);
  expect(examples[2]).toMatchObject({
    title: 'Least familiar',
    verdict: 'unfamiliar',
    explanation: 'combined',
  });
  expect(examples[2].columns.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 5);
});

test('post-hoc methods stack, keep their base as it is, and keep its scores', async () => {
  let stacked = bundle;
  for (const method of ['temperature-scaling', 'knn', 'temperature-scaling'])
    stacked = await fitBundle(workbench, {
      ...job,
      method,
      options: {},
      base: { reference: 'base@1', bundle: stacked },
    });
  expect(stacked.model.weights).toMatchObject(bundle.model.weights);
  expect(stacked.manifest).toMatchObject({
    errorScore: 'one_minus_max_p',
    oodScore: 'knn',
    explanations: bundle.manifest.explanations,
  });
  expect(stacked.calibration.scores.novelty).toEqual(bundle.calibration.scores.novelty);
  // The first temperature left nothing for the second to do.
  expect(stacked.model.weights['stage3/temperature'].values[0]).toBeCloseTo(1, 2);
});

test('on images it learns, notices other images of any size, and shows where it doubts', async () => {
  const pictures = await ingest(zip(await bars(400)));
  const crosses = await ingest(zip(await bars(40, { side: 20, kinds: ['cross'] })));
  const options = { epochs: 8, explainers: ['integrated_gradients'] };
  const model = await fitBundle(workbench, { ...job, dataset: pictures, options });
  expect(model.manifest.options).toMatchObject({ architecture: 'cnn', size: 12 });
  const vast = { ...crosses, profile: { ...crosses.profile, rows: 1e7 } };
  await expect(
    fitBundle(workbench, { ...job, dataset: pictures, ood: [vast], onEpoch: () => expect.fail() }),
  ).rejects.toThrow('past the limit');
  const { metrics, examples } = await summaryOf(model, pictures, [crosses]);
  const value = (name, ood = null) =>
    metrics.find(
      (each) => each.name === name && each.ood === ood && [null, 'novelty'].includes(each.score),
    ).value;
  expect(value('accuracy')).toBe(1);
  for (const ood of [crosses.reference, 'noise:3', 'blur:3', 'contrast:3', 'rotation:1'])
    expect(value('ood_auroc', ood)).toBeGreaterThan(0.9);
  const png = expect.stringMatching(/^data:image\/png;base64,/);
  expect(examples.at(-1)).toMatchObject({
    verdict: 'unfamiliar',
    heatMap: png,
    reconstructions: [{ picture: png }, { picture: png }],
  });
});
