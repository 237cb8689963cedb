import { z } from 'zod';

import type { Fitting } from './jobs.ts';

export const deviceKind = z.enum(['cpu', 'cuda', 'webgpu']);
export type DeviceKind = z.infer<typeof deviceKind>;

export const deviceChoice = z.enum(['auto', ...deviceKind.options]);
export type DeviceChoice = z.infer<typeof deviceChoice>;

export const NO_ADAPTER =
  "WebGPU found no adapter. Install the GPU's Vulkan driver. NVIDIA's also needs libEGL and libGL.";

/** Over all epochs: about ten seconds of the CPU's, for which a GPU must first compile its kernels. */
const FEWEST_PIXEL_VALUES = 30_000_000;
const USUAL_EPOCHS = 30;

/** Whether a GPU would end sooner than the CPU, which is faster at every table and dense network. */
export function gainsFromGpu({ dataset: { profile }, options, base }: Fitting): boolean {
  if (!profile.images || options.architecture === 'mlp') return false;
  // A module on a classifier is usually dense too.
  if (base && profile.task !== 'super-resolution') return false;
  const { height, width, channels } = profile.images;
  const shown = profile.splits.train * (Number(options.epochs) || USUAL_EPOCHS);
  return shown * height * width * channels >= FEWEST_PIXEL_VALUES;
}
