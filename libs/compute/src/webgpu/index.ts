import { setImmediate } from 'node:timers/promises';

import { create, globals } from 'webgpu';

import type { Device } from '../executor.ts';
import { tf } from '../tf.ts';
import { describeAdapter } from './adapter.ts';
import { Backend } from './backend.ts';
import { replayed } from './replayed.ts';
import { applyRewrites } from './rewrites.ts';

/** tfjs's kernels need these as high as the adapter allows. */
const RAISED_LIMITS = [
  'maxBufferSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupsPerDimension',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
] as const;

/** Makes the fastest WebGPU adapter the backend of `tf`. Undefined if there is none. */
export async function useWebGpu(): Promise<Device | undefined> {
  const gpu = create([]);
  Object.assign(globalThis, globals);
  Object.assign(navigator, { gpu });
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  // Dawn's last poll must have run, or it would schedule no other for `mapNow` to call.
  await setImmediate();
  tf.registerBackend('webgpu', () => new Backend(device, adapter.info));
  if (!(await tf.setBackend('webgpu'))) throw new Error('tfjs could not start on WebGPU.');
  applyRewrites();
  const { name, software } = describeAdapter(adapter.info);
  return {
    executor: replayed,
    isGpu: !software,
    environment: {
      device: software ? `webgpu on the CPU, by a software driver: ${name}` : `webgpu: ${name}`,
      software: { node: process.versions.node, tfjs: tf.version_core },
    },
  };
}
