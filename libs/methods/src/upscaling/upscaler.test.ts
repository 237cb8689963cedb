import { eager, Sketch } from '@credence/compute';
import { traced } from '@credence/compute/native';
import { seededRandom } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';

import { ingest, zip } from '../../../../test/support/files.ts';
import { mean } from '../../../../test/support/methods.ts';
import { largestGap } from '../../../../test/support/tensors.ts';
import { adoptModel } from '../adoption/adopt.ts';
import { fitBundle } from '../index.ts';
import { spansOf } from './tiles.ts';
import { createUpscaler } from './upscaler.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());
const workbench = { db, executor: traced };
const random = seededRandom(1);

/** Flat on the left and rough on the right, where no enlargement can be right. */
const halfRough = (height, width) =>
  Float32Array.from(
    { length: height * width },
    (_, i) => 0.5 + (i % width < width / 2 ? 0 : 0.8 * (random.uniform() - 0.5)),
  );

const files = {};
for (let i = 0; i < 20; i++)
  files[`${i}.png`] = await sharp(
    Uint8Array.from(halfRough(48, 48), (value) => 255 * value),
    { raw: { width: 48, height: 48, channels: 1 } },
  )
    .png()
    .toBuffer();
const dataset = await ingest(zip(files), { task: 'super-resolution' });

/** Copies each 3 x 3 neighbourhood into channels, and enlarges twice by their mean. */
const base = await adoptModel(workbench, {
  dataset,
  reading: {
    label: '',
    classes: [],
    preprocessing: {
      features: [],
      scaling: 'standard',
      image: [12, 12, 1],
      upscale: { factor: 2, enlargesFirst: false, multiple: 1 },
    },
  },
  model: {
    network: Sketch.input([12, 12, 1]).conv(9, 3).conv(4, 1).depthToSpace(2).named('large').network,
    weights: {
      'conv1.kernel': {
        shape: [3, 3, 1, 9],
        values: new Float32Array(81).map((_, i) => Number(i % 10 === 0)),
      },
      'conv2.kernel': { shape: [1, 1, 9, 4], values: new Float32Array(36).fill(1 / 9) },
    },
  },
  output: 'large',
  options: {},
});
const onBase = (method, options = {}) =>
  fitBundle(workbench, {
    dataset,
    method,
    options,
    seed: 1,
    base: { reference: 'base@1', bundle: base },
  });

function enlarge(bundle, small, executor = traced) {
  using upscaler = createUpscaler(executor, bundle);
  return upscaler.run(small);
}
const imageOf = (height, width) => ({
  shape: [height, width, 1],
  values: halfRough(height, width),
});

test('tiles keep each place once, with context around it, and none is large', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 3000 }),
      fc.constantFrom(1, 2, 16, 32),
      (side, multiple) => {
        const spans = spansOf(side, multiple);
        expect([...spans.map(({ from }) => from), side]).toEqual([0, ...spans.map(({ to }) => to)]);
        for (const { start, length, from, to } of spans) {
          expect([start % multiple, length % multiple]).toEqual([0, 0]);
          expect(length).toBeLessThanOrEqual(224);
          expect(start).toBeLessThanOrEqual(Math.max(0, from - 16));
          expect(start + length).toBeGreaterThanOrEqual(Math.min(side, to + 16));
        }
      },
    ),
  );
});

test('an image of many tiles has no seams', () => {
  const small = imageOf(200, 333);
  const at = (row, column) =>
    row < 0 || row >= 200 || column < 0 || column >= 333 ? 0 : small.values[row * 333 + column];
  const expected = new Float32Array(400 * 666).map((_, i) => {
    const [row, column] = [Math.floor(i / 666) >> 1, (i % 666) >> 1];
    return mean(
      [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => at(row + down, column + across))),
    );
  });
  expect(largestGap(enlarge(base, small).image.values, expected)).toBeLessThan(1e-6);
});

test.each([
  ['cupid', 'aleatoric', { epochs: 2, width: 8, learningRate: 0.01 }],
  ['bayescap', 'bayescap', { epochs: 4, batchSize: 8, width: 8, learningRate: 0.01 }],
])('%s leaves the image as it is, and doubts the rough part', async (method, score, options) => {
  const small = imageOf(20, 30);
  const { image, scores } = enlarge(await onBase(method, options), small);
  expect(image).toEqual(enlarge(base, small).image);
  const [flat, rough] = [10, 40].map((left) =>
    mean(scores[score].subarray(20 * 60 + left, 20 * 60 + left + 10)),
  );
  expect(rough / flat).toBeGreaterThan(3);
});

test.each(['in-noise', 'med-dropout', 'med-noise', 'mc-dropout'])(
  '%s gives the same maps traced and eager, at one size after another',
  async (method) => {
    const bundle = await onBase(method, { passes: 3 });
    using upscaler = createUpscaler(traced, bundle);
    for (const small of [imageOf(7, 9), imageOf(15, 4)]) {
      const [actual, expected] = [upscaler.run(small), enlarge(bundle, small, eager)].map(
        ({ scores }) => scores[bundle.manifest.errorScore],
      );
      expect(largestGap(actual, expected)).toBeLessThan(mean(expected) / 100);
    }
  },
);

test('in-rotate turns each result back, so a network that treats every direction alike has no variance', async () => {
  const { scores } = enlarge(await onBase('in-rotate'), imageOf(7, 9));
  expect(scores.in_rotate).toHaveLength(14 * 18);
  expect(Math.max(...scores.in_rotate)).toBeLessThan(1e-12);
});
