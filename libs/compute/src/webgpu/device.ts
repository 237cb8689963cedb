import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { create, globals } from 'webgpu';

import { tf } from '../tf.ts';
import { describeAdapter, type Adapter } from './adapter.ts';

/** tfjs's kernels need these as high as the adapter allows. */
const RAISED_LIMITS = [
  'maxBufferSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupsPerDimension',
  'maxStorageBufferBindingSize',
] as const;

/**
 * Makes the fastest WebGPU adapter the backend of `tf`. Its tensors can only be read asynchronously.
 * @param onError Told of a failed shader or allocation, which would otherwise leave zeros.
 */
export async function useWebGpu(onError: (message: string) => void): Promise<Adapter> {
  const gpu = create([]);
  Object.assign(globalThis, globals);
  Object.assign(navigator, { gpu });
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter)
    throw new Error(
      "WebGPU found no adapter. Install the GPU's Vulkan driver. NVIDIA's also needs libEGL and libGL.",
    );
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  device.addEventListener('uncapturederror', ({ error }) => onError(error.message));
  void device.lost.then(({ message }) => onError(message));
  tf.registerBackend('webgpu', () => new WebGPUBackend(device, adapter.info));
  if (!(await tf.setBackend('webgpu'))) throw new Error('tfjs could not start on WebGPU.');
  return describeAdapter(adapter.info);
}
