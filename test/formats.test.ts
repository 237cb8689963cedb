// Every later release must open these files as they are. A new format gets a new file beside them.
import { join } from 'node:path';

import { readPredictions } from '@credence/data/predicted';
import { expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);

async function answersOf(box, version) {
  await box.json('predict', version, fixture('rows.csv'), '--out', 'scored.json');
  return JSON.parse(box.read('scored.json'));
}
const KNOWN = [
  ['well', 0.042_625, 0.703_93],
  ['well', 0, 0.881_98],
  ['ill', 0.578_278, 3.121_41],
  ['well', 0.407_008, 2.088_81],
  ['well', 0.000_006, 0.379_9],
].map(([prediction, ill, novelty]) => ({
  prediction,
  verdict: 'accept',
  probabilities: { ill: expect.closeTo(ill, 4) },
  scores: { novelty: expect.closeTo(novelty, 3) },
}));

test('a bundle of format 3 answers as it did', async () => {
  await using box = new Sandbox();
  expect(await answersOf(box, fixture('bundle-3.zip'))).toMatchObject(KNOWN);
});

test('an evaluation file of format 1 has all its rows', async () => {
  const sets = await readPredictions(fixture('evaluation-1.parquet'));
  expect(sets.map(({ keys }) => keys.length)).toEqual(Array.from({ length: 10 }, () => 40));
  const [{ keys, columns }, { ood }] = sets;
  expect([ood, keys[0], columns.label[0], columns.p_ill[0]]).toEqual([
    'shifted:1',
    '0304d8ee0c2eb835-1',
    'well',
    0.617_331_982_251_872,
  ]);
});

test('a backup of format 1 has its dataset, version, evaluation, alias and audit log', async () => {
  await using box = new Sandbox();
  await box.json('restore', fixture('backup-1.zip'));
  await box.start();
  expect(await answersOf(box, 'risk@live')).toMatchObject(KNOWN);
  const { classes } = await box.json('inspect', 'risk@1');
  expect(classes[0]).toMatchObject({ name: 'ill', rows: 13, precision: { value: 0.625 } });
  expect(await box.json('evaluate', 'risk@1', 'patients', '--split', 'all')).toMatchObject({
    rows: 400,
  });
  expect(await box.run('verify')).toMatchObject({ status: 0 });
});
