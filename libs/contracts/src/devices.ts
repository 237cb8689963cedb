import { z } from 'zod';

import type { Fitting } from './jobs.ts';

export const deviceKind = z.enum(['cpu', 'cuda', 'webgpu']);
export type DeviceKind = z.infer<typeof deviceKind>;

export const deviceChoice = z.enum(['auto', ...deviceKind.options]);
export type DeviceChoice = z.infer<typeof deviceChoice>;

export const NO_ADAPTER =
  "WebGPU found no adapter. Install the GPU's Vulkan driver. NVIDIA's also needs libEGL and libGL.";

/** In one epoch. With less, a GPU spends longer compiling its kernels than the CPU would training. */
const FEWEST_PIXEL_VALUES = 1_000_000;

/** Whether a GPU would end sooner than the CPU, which is faster at every table and dense network. */
export function gainsFromGpu({ dataset: { profile }, options }: Fitting): boolean {
  if (!profile.images || options.architecture === 'mlp') return false;
  const { height, width, channels } = profile.images;
  return profile.splits.train * height * width * channels >= FEWEST_PIXEL_VALUES;
}
