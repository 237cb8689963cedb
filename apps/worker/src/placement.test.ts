import { expect, test } from 'vitest';

import { devicesFor } from './placement.ts';

const training = (images, train, options = {}, task = 'classification') => ({
  kind: 'train',
  options,
  dataset: { profile: { task, images, splits: { train } } },
});
const onBase = (task) => ({ ...training(DIGITS, 5000, {}, task), base: 'base@1' });
const DIGITS = { height: 28, width: 28, channels: 1 };
const [found, demanded] = [false, true].map((isDemanded) => ({ kind: 'cuda', isDemanded }));

test.each([
  ['many images', training(DIGITS, 50_000), false, found, ['cuda', 'cpu']],
  ['few images', training(DIGITS, 500), false, found, ['cpu']],
  ['the usual epochs', training(DIGITS, 5000, { epochs: 0 }), false, found, ['cuda', 'cpu']],
  ['one epoch', training(DIGITS, 5000, { epochs: 1 }), false, found, ['cpu']],
  ['a module on a classifier', onBase('classification'), false, found, ['cpu']],
  ['a module on an upscaler', onBase('super-resolution'), false, found, ['cuda', 'cpu']],
  ['a dense network', training(DIGITS, 50_000, { architecture: 'mlp' }), false, found, ['cpu']],
  ['a table', training(null, 1e7), false, found, ['cpu']],
  ['a run that needs a GPU', training(null, 100), true, found, ['cuda']],
  ['a worker that was told its device', training(null, 100), false, demanded, ['cuda']],
  ['a short job', { kind: 'evaluate' }, false, demanded, ['cpu']],
  ['a worker with no GPU', training(DIGITS, 50_000), false, undefined, ['cpu']],
])('where to train: %s', (_, job, needsGpu, accelerator, devices) => {
  expect(devicesFor(job, needsGpu, accelerator)).toEqual(devices);
});
