import { readFileSync } from 'node:fs';

import { traced } from '@credence/compute';
import { SPLITS } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { afterAll, expect, test } from 'vitest';

import { ingest, scratchPath } from '../../../test/support/files.ts';
import { patients } from '../../../test/support/tables.ts';
import { readIndex } from '../../data/src/row-index.ts';
import { evaluateBundle, fitBundle, packBundle, unpackBundle } from './index.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());
const workbench = { db, executor: traced };

const dataset = await ingest(patients(3000), { label: 'state' });
const job = { dataset, method: 'reconstruction-net', options: { epochs: 15 }, seed: 1 };
const bundle = await fitBundle(workbench, job);

async function measure(model, oodCsv, target = scratchPath()) {
  const ood = [await ingest(oodCsv)];
  const { metrics } = await evaluateBundle(
    workbench,
    model,
    { trainedOn: dataset, dataset, split: 'test', ood },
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
    { trainedOn: dataset, dataset: fresh, split: 'all', ood: [] },
    scratchPath(),
  );
  const value = (name) => metrics.find((each) => each.name === name).value;
  expect([value('nll'), value('false_alarm_rate'), value('coverage')]).toEqual([
    expect.closeTo(0.39198, 5),
    0.05,
    0.995,
  ]);
});
