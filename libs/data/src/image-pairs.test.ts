import { checkMeasurable, checkReadable, SPLITS } from '@credence/contracts';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';

import { ingest, refusal, zip } from '../../../test/support/files.ts';
import { flat } from '../../../test/support/images.ts';
import { openDatabase, readImagePairs, resizeBicubic } from './index.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());

const task = 'super-resolution';
const png = (colour, width, height) => flat(colour, width, height).png().toBuffer();
const levels = ({ values }) => Array.from(values, (value) => Math.round(255 * value));
const pairsOf = (table, factor, { channels = 3, enlargesFirst = false } = {}) =>
  Array.fromAsync(
    readImagePairs(
      db,
      table,
      { image: [8, 8, channels], upscale: { factor, enlargesFirst, multiple: 1 } },
      SPLITS,
    ),
  );
const line = (values) => ({
  shape: [1, values.length, 1],
  values: Float32Array.from(values, (value) => value / 255),
});

describe('bicubic resizing', () => {
  test('a ramp is not shifted', () => {
    const ramp = line(Array.from({ length: 24 }, (_, x) => 8 * x));
    // The third block of four is centred on x = 9.5.
    expect(levels(resizeBicubic(ramp, 1, 6)).slice(2, 4)).toEqual([76, 108]);
    expect(levels(resizeBicubic(ramp, 1, 48)).slice(10, 12)).toEqual([38, 42]);
  });

  test('halving spreads a point by the widened kernel, mirrored at the edge', () => {
    // The weights are (-3, -9, 29, 111, 111, 29, -9, -3) / 256.
    const point = line([228, 100, 100, 100, 100, 100, 100, 100]);
    expect(levels(resizeBicubic(point, 1, 4))).toEqual([100 + (111 + 29) / 2, 100 - 6, 100, 100]);
  });
});

describe('image pairs', () => {
  test("a dataset's own small versions are used only at their scale", async () => {
    const table = await ingest(
      zip({ 'HR/a.png': await png([9, 8, 7], 9, 4), 'LR/a.png': await png([50, 50, 50], 4, 2) }),
    );
    const [own] = await pairsOf(table, 2);
    expect([own.name, own.small.shape, own.full.shape]).toEqual(['HR/a.png', [2, 4, 3], [4, 8, 3]]);
    expect(new Set(levels(own.small))).toEqual(new Set([50]));
    expect(levels((await pairsOf(table, 4))[0].small)).toEqual([9, 8, 7, 9, 8, 7]);
    const [enlarged] = await pairsOf(table, 2, { enlargesFirst: true });
    expect([enlarged.small.shape, levels(enlarged.small)[0]]).toEqual([[4, 8, 3], 50]);
  });

  test("the crop keeps the top left, in the model's channels", async () => {
    const raw = { width: 3, height: 3, channels: 1 };
    const image = await sharp(Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9), { raw })
      .png()
      .toBuffer();
    const table = await ingest(zip({ 'a.png': image }), { task });
    expect(levels((await pairsOf(table, 2, { channels: 1 }))[0].full)).toEqual([1, 2, 4, 5]);
    expect(levels((await pairsOf(table, 2))[0].full)).toEqual([1, 1, 1, 2, 2, 2, 4, 4, 4, 5, 5, 5]);
  });

  test('an image smaller than the factor is named', async () => {
    const table = await ingest(zip({ 'thin.png': await png([1, 2, 3], 8, 3) }), { task });
    await expect(pairsOf(table, 4)).rejects.toMatchObject(
      refusal('"thin.png" of table@1 is 8 x 3, too small to shrink 4 times'),
    );
  });
});

describe('a dataset of another task', () => {
  const labelled = (labels, options) =>
    ingest(['x,y', ...labels.map((y, i) => `${(7 * i) % 5},${y}`)].join('\n'), {
      label: 'y',
      keep: ['x'],
      ...options,
    });

  test('may be an OOD set, but super-resolution is measured only on its own', async () => {
    const files = zip({ 'a/1.png': await png([1, 2, 3]), 'b/2.png': await png([4, 5, 6]) });
    const [classes, pairs] = [await ingest(files), await ingest(files, { task })];
    expect(() => checkReadable(classes, pairs.profile)).not.toThrow();
    expect(() => checkMeasurable(pairs, pairs.profile)).not.toThrow();
    expect(() => checkMeasurable(classes, pairs.profile)).toThrow('--task super-resolution');
    expect(() => checkMeasurable(pairs, classes.profile)).toThrow(
      'is for super-resolution, but the model does classification',
    );
  });

  test('is measured only if its labels could be predicted', async () => {
    const words = await labelled(['no', 'yes', 'no']);
    const grades = await labelled([1, 2, 1]);
    const counts = await labelled([1, 2, 1], { task: 'regression' });
    const lengths = await labelled([1, 2.5, 1]);
    expect(() => checkMeasurable(grades, lengths.profile)).not.toThrow();
    expect(() => checkMeasurable(counts, grades.profile)).not.toThrow();
    expect(() => checkMeasurable(words, lengths.profile)).toThrow('the model does regression');
    expect(() => checkMeasurable(lengths, grades.profile)).toThrow('is for regression');
  });
});
