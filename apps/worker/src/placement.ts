import { gainsFromGpu, type DeviceKind, type Job } from '@credence/contracts';

import type { Accelerator } from './accelerator.ts';

/** Where to try a job, in order. Only a GPU that nobody asked for has the CPU to fall back on. */
export function devicesFor(
  job: Job,
  needsGpu: boolean,
  accelerator: Accelerator | undefined,
): DeviceKind[] {
  if (!accelerator || (job.kind !== 'train' && job.kind !== 'trial')) return ['cpu'];
  if (needsGpu || accelerator.isDemanded) return [accelerator.kind];
  return gainsFromGpu(job) ? [accelerator.kind, 'cpu'] : ['cpu'];
}
