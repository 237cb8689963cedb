import { gainsFromGpu } from '@credence/contracts';
import { expect, test } from 'vitest';

import { devicesFor } from './placement.ts';

const training = (images, train, options = {}) => ({
  kind: 'train',
  options,
  dataset: { profile: { images, splits: { train } } },
});
const DIGITS = { height: 28, width: 28, channels: 1 };
const [found, demanded] = [false, true].map((isDemanded) => ({ kind: 'cuda', isDemanded }));

test.each([
  ['many images', training(DIGITS, 50_000), false, found, ['cuda', 'cpu']],
  ['few images', training(DIGITS, 500), false, found, ['cpu']],
  ['a dense network', training(DIGITS, 50_000, { architecture: 'mlp' }), false, found, ['cpu']],
  ['a table', training(null, 1e7), false, found, ['cpu']],
  ['a run that needs a GPU', training(null, 100), true, found, ['cuda']],
  ['a worker that was told its device', training(null, 100), false, demanded, ['cuda']],
  ['a short job', { kind: 'evaluate' }, false, demanded, ['cpu']],
  ['a worker with no GPU', training(DIGITS, 50_000), false, undefined, ['cpu']],
])('where to train: %s', (_, job, needsGpu, accelerator, devices) => {
  expect(devicesFor(job, needsGpu, accelerator)).toEqual(devices);
});

test.each([
  ['classification', { epochs: 0 }, null, true],
  ['classification', { epochs: 1 }, null, false],
  ['classification', {}, 'base@1', false],
  ['super-resolution', {}, 'base@1', true],
])(
  'on 5,000 small images, %s with %j on the base %s gains from a GPU: %s',
  (task, options, base, gains) => {
    const profile = {
      task,
      splits: { train: 5000 },
      images: { height: 28, width: 28, channels: 1 },
    };
    expect(gainsFromGpu({ dataset: { profile }, options, base })).toBe(gains);
  },
);
