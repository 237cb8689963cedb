import { expect, test } from 'vitest';

import { environmentFor } from '../../libs/contracts/src/children.ts';
import { wantsCuda } from './cuda.ts';

test.each([
  ['up --demo', {}, true, true],
  ['worker --device=cuda', { CREDENCE_DEVICE: 'cpu' }, true, true],
  ['doctor', {}, true, true],
  ['up', {}, false, false],
  ['up --device cpu', {}, true, false],
  ['worker', { CREDENCE_DEVICE: 'webgpu' }, true, false],
  ['worker --help', {}, true, false],
  ['train data', {}, true, false],
])(
  '"%s" with %j, and a driver: %s, installs the CUDA build: %s',
  (command, env, hasDriver, wanted) => {
    expect(wantsCuda(command.split(' '), env, hasDriver)).toBe(wanted);
  },
);

test("a job on CUDA gets that build, its GPU, and none of the CPU's settings or our credentials", () => {
  expect(
    environmentFor('cuda', { CUDA_VISIBLE_DEVICES: '1', CREDENCE_S3_SECRET_KEY: 'x' }),
  ).toEqual({
    CREDENCE_DEVICE: 'cuda',
    CUDA_VISIBLE_DEVICES: '1',
    LD_LIBRARY_PATH: expect.stringMatching(/cuda\/lib$/),
    TF_CPP_MIN_LOG_LEVEL: '2',
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
  });
});
