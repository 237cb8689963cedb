import { expect, test } from 'vitest';

import { workersFor } from './apps.ts';

test('each GPU gets a process and a metrics port of its own', () => {
  const env = { CUDA_VISIBLE_DEVICES: '2,5', CREDENCE_METRICS_PORT: '9400' };
  expect(workersFor('auto', env)).toEqual([
    { CREDENCE_DEVICE: 'auto', CUDA_VISIBLE_DEVICES: '2', CREDENCE_METRICS_PORT: '9400' },
    { CREDENCE_DEVICE: 'cuda', CUDA_VISIBLE_DEVICES: '5', CREDENCE_METRICS_PORT: '9401' },
  ]);
  expect(workersFor('cpu', env)).toEqual([{ CREDENCE_DEVICE: 'cpu' }]);
});
