import { expect, test } from 'vitest';

import { familiarMerits } from './examples.ts';
import { warnOfFullFile } from './maps.ts';
import { streamImages } from './stream.ts';

const image = (width, value = 0) => ({
  shape: [2, width, 1],
  values: new Float32Array(2 * width).fill(value),
});

test('examples are the highest scorers, cut where the error is, and a full file is reported', async () => {
  const greys = [0.25, 0.75, 0.125, 0.5];
  const pairs = greys.map((grey, i) => ({
    key: `k${i}`,
    small: image(300, grey),
    full: image(300),
  }));
  pairs[1].full.values[299] = 2;
  const upscaler = {
    run: (small) => ({
      image: small,
      scores: { bright: small.values, dark: small.values.map((value) => 1 - value) },
    }),
  };
  let room = 3;
  const { scores, shortlist, images } = await streamImages(upscaler, pairs, {
    merits: familiarMerits({ errorScore: 'bright', oodScore: 'dark' }),
    measured: true,
    mapsFile: { add: () => room-- > 0 },
  });

  expect([...scores.bright]).toEqual(greys);
  expect(Array.from(shortlist, ([title, { row }]) => `${title} ${row}`)).toEqual([
    'At random 0',
    'Most ambiguous 1',
    'Least familiar 2',
  ]);
  const { shape, maps } = shortlist.get('Most ambiguous').excerpt;
  expect([shape, maps.error.indexOf(1.25)]).toEqual([[2, 96, 1], 95]);
  expect(warnOfFullFile(images.map((each) => each.maps))).toEqual([
    expect.stringContaining('only 3 of the 4 images'),
  ]);
});
