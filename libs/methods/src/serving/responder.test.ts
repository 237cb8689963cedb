import { readFileSync, writeFileSync } from 'node:fs';

import { tf } from '@credence/compute';
import { traced } from '@credence/compute/native';
import { openDatabase } from '@credence/data';
import { checkBundle } from '@credence/data/scoring';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';

import { ingest, refusal, scratchPath, zip } from '../../../../test/support/files.ts';
import { bars } from '../../../../test/support/images.ts';
import {
  asked,
  evaluatedRows,
  POINT,
  recordsOf,
  scored,
  trained,
  withIds,
} from '../../../../test/support/serving.ts';
import { patients } from '../../../../test/support/tables.ts';
import { adoptModel } from '../adoption/adopt.ts';
import { packBundle, unpackBundle } from '../bundle.ts';
import { readBundle } from './open.ts';

const csv = withIds(patients(400));
const records = recordsOf(csv);
const table = await ingest(csv, { label: 'state' });
const network = await trained(table);

/** An answer, as the columns of an evaluation's file. Above 1, the tolerance is relative. */
function flat({ prediction, probabilities = {}, scores, verdict, interval, conformalSet }) {
  const named = (prefix, values) =>
    Object.entries(values).map(([name, value]) => [prefix + name, value]);
  const numbers = [
    ...named('p_', probabilities),
    ...named('score_', scores),
    ...(interval ? named('', { prediction, ...interval }) : [['set_size', conformalSet.length]]),
  ];
  const near = (value) =>
    expect.toSatisfy((other) => Math.abs(other - value) <= 1e-5 * Math.max(1, Math.abs(value)));
  return { verdict, ...Object.fromEntries(numbers.map(([name, value]) => [name, near(value)])) };
}

/** What an evaluation stored of each row, and what a file and a request each give. */
async function threeWays(bundle, dataset, content, questions) {
  const stored = await evaluatedRows(bundle, dataset);
  const { rows } = await scored(bundle, content);
  const online = (await asked(bundle, questions)).results.flat();
  expect(rows).toHaveLength(stored.size);
  return {
    stored: rows.map(({ id }) => stored.get(id)),
    file: rows.map(flat),
    online: online.map(flat),
  };
}

describe('an evaluation, a file and a request give the same numbers, within 1e-5', () => {
  test.each([
    ['reconstruction-net', 'state'],
    ['mc-dropout', 'state'],
    ['bnn', 'state'],
    ['cupid', 'state'],
    ['regressor', 'sugar'],
  ])('%s on a table', async (method, label) => {
    const dataset = await ingest(csv, { label });
    const bundle = await trained(dataset, method, {}, method === 'cupid' ? network : undefined);
    const questions = [{ rows: records.slice(0, 1) }, { rows: records.slice(1) }];
    const { stored, file, online } = await threeWays(bundle, dataset, csv, questions);
    expect([stored, stored]).toMatchObject([file, online]);
  });

  test('images, which are explained by heat maps', async () => {
    const files = Object.fromEntries(
      Object.entries(await bars(200)).toSorted(([a], [b]) => (a < b ? -1 : 1)),
    );
    const images = await ingest(zip(files));
    const bundle = await trained(images, 'reconstruction-net', { epochs: 1 });
    const encoded = Object.values(files).map((file) => file.toString('base64'));
    const ways = await threeWays(bundle, images, zip(files), [{ images: encoded }]);
    expect([ways.stored, ways.stored]).toMatchObject([ways.file, ways.online]);

    const [name, file] = Object.entries(files)[0];
    const { results } = await asked(
      bundle,
      [
        { images: [`data:image/png;base64,${encoded[0]}`] },
        { images: ['AAAA'] },
        { rows: records },
      ],
      { explain: true },
    );
    expect(results).toMatchObject([
      [{ heatMap: expect.stringMatching(/^data:image\/png/) }],
      refusal('"Image 1" cannot be read'),
      refusal('reads images'),
    ]);
    expect((await scored(bundle, file, { name })).rows).toMatchObject([
      { id: name, prediction: results[0][0].prediction },
    ]);
    // Folders mean nothing here, so a loose image is no fault.
    expect((await scored(bundle, zip({ 'a/1.png': file, '2.png': file }))).rows).toHaveLength(2);
    await expect(scored(bundle, csv)).rejects.toMatchObject(refusal('holds a table'));
    await expect(scored(network, file)).rejects.toMatchObject(refusal('holds images'));
  });
});

test('an image is enlarged whole', async () => {
  const files = await bars(20, { side: 70 });
  const dataset = await ingest(zip(files), { task: 'super-resolution' });
  const layers = [
    { kind: 'conv', name: 'copies', input: 'x', size: 1, stride: 1, inputs: 1, units: 4 },
    { kind: 'depthToSpace', name: 'y', input: 'copies', size: 2 },
  ];
  const weights = { 'copies.kernel': { shape: [1, 1, 1, 4], values: Float32Array.of(1, 1, 1, 1) } };
  const upscale = { factor: 2, enlargesFirst: false, multiple: 1 };
  using db = await openDatabase();
  const bundle = await adoptModel(
    { db, executor: traced },
    {
      dataset,
      reading: {
        preprocessing: { features: [], scaling: 'standard', image: [8, 8, 1], upscale },
        label: '',
        classes: [],
      },
      model: { network: { input: 'x', layers }, weights },
      output: 'y',
      options: {},
    },
  );
  const [file] = Object.values(files);
  const large = await sharp(file).resize(257, 256).toBuffer();
  const { results, standing } = await asked(
    bundle,
    [file, large].map((each) => ({ images: [each.toString('base64')] })),
  );
  const [{ prediction, verdict }] = results[0];
  expect(
    await sharp(Buffer.from(prediction.split(',')[1], 'base64'))
      .raw()
      .toBuffer(),
  ).toEqual(await sharp(file).resize(140, 140, { kernel: 'nearest' }).raw().toBuffer());
  expect([verdict, standing.warnings[0], results[1]]).toMatchObject([
    null,
    expect.stringContaining('no verdicts'),
    refusal('65,536 pixels'),
  ]);
  expect((await scored(bundle, file, { format: 'parquet' })).rows).toMatchObject([
    { prediction, verdict: null },
  ]);
});

describe('a request', () => {
  const usual = { age: 45, pressure: 115, sugar: 5, ward: 'south' };

  test('matches columns by name, reads cells as a file would, and finds an unseen category odd', async () => {
    const rows = [
      usual,
      { WARD: ' South ', other: [], Sugar: '5.0', pressure: ' 115', age: '4.5e1' },
      { ...usual, pressure: null },
      { ...usual, pressure: 'NA' },
      { ...usual, ward: 'west' },
    ];
    const [answers] = (await asked(network, [{ rows }], { explain: true })).results;
    expect([answers[1], answers[3]]).toEqual([answers[0], answers[2]]);
    expect([answers[0].verdict, answers[4].verdict]).toEqual(['accept', 'unfamiliar']);
    expect(answers[4].explanation.ward).toBeGreaterThan(0.5);
  });

  test('with a bad row fails alone, and is not tallied', async () => {
    const bad = [{ sugar: 'high' }, { sugar: '1,500' }, { sugar: '0x10' }, { ward: ['north'] }];
    const { age, ...ageless } = usual;
    const { results, tally } = await asked(network, [
      ...bad.map((change) => ({ rows: [usual, { ...usual, ...change }] })),
      { rows: [ageless] },
      { rows: [usual, { ...usual, age: Infinity }] },
      { rows: [{ ...usual, age }] },
    ]);
    expect(results).toMatchObject([
      refusal('Row 2: Column "sugar" has "high"'),
      refusal('"1,500", which is not a number'),
      refusal('"0x10"'),
      refusal('Row 2: Column "ward" has a list'),
      refusal('Row 1 lacks a column that the model reads: "age"'),
      refusal('Row 2: The model overflowed'),
      [{ verdict: 'accept' }],
    ]);
    expect(tally.rows).toBe(1);
  });

  test('is judged at its operating point', async () => {
    const at = async (change) =>
      (await asked(network, [{ rows: [usual] }], { point: { ...POINT, ...change } })).results[0][0];
    expect((await at({ abstentionThreshold: -1 })).verdict).toBe('ambiguous');
    expect(await at({ falseAlarmRate: 0.001, alpha: 0.001 })).toMatchObject({
      verdict: null,
      conformalSet: null,
    });
  });

  test.each([
    ['departure', {}],
    ['integrated_gradients', { explainers: ['integrated_gradients'] }],
  ])('to a softmax version is explained by %s', async (name, options) => {
    const rows = [{ ...usual, sugar: 20 }];
    const { results, standing } = await asked(
      await trained(table, 'softmax', options),
      [{ rows }],
      { explain: true },
    );
    const shares = results[0][0].explanation;
    expect(standing.explanation).toBe(name);
    expect(Object.values(shares).reduce((a, b) => a + b)).toBeCloseTo(1, 5);
    expect(shares.sugar).toBe(Math.max(...Object.values(shares)));
  });

  test('leaves no tensor behind', async () => {
    const before = tf.memory().numTensors;
    await asked(network, [{ rows: records }], { explain: true });
    expect(tf.memory().numTensors).toBe(before);
  });
});

test('a bundle of format 1 answers', async () => {
  const old = unpackBundle(readFileSync(new URL('../../fixtures/format-1.zip', import.meta.url)));
  const { results } = await asked(old, [{ rows: records.slice(0, 1) }], { explain: true });
  expect(results).toMatchObject([
    [{ prediction: expect.stringMatching(/ill|well/), explanation: { age: expect.any(Number) } }],
  ]);
});

test('a bundle with one byte changed, or another file, is refused', async () => {
  const open = (bytes) => {
    const path = scratchPath();
    writeFileSync(path, bytes);
    return checkBundle(path, 'risk.zip').then(() => readBundle(path, 'risk.zip'));
  };
  const bytes = packBundle(network);
  expect((await open(bytes)).manifest).toEqual(network.manifest);
  bytes[bytes.length >>> 1] ^= 1;
  await expect(open(bytes)).rejects.toMatchObject(refusal('checksum is wrong'));
  for (const other of [csv, zip({ 'a.csv': csv })])
    await expect(open(other)).rejects.toMatchObject(refusal('"risk.zip" is not a whole bundle'));
});
