// Importing this makes TensorFlow the backend of `tf`.
import { cpus } from 'node:os';

import type { Device } from '../executor.ts';
import { traced } from '../tracer/traced.ts';
import { backend, tf } from './addon.ts';
import { useNativeRewrites } from './rewrites.ts';

useNativeRewrites();

export { traced };

/** The one that TensorFlow really chose, which need not be the one that was hoped for. */
export const nativeDevice = (): Device => ({
  executor: traced,
  isGpu: backend.isUsingGpuDevice,
  environment: {
    device: backend.isUsingGpuDevice ? 'cuda' : `cpu (${cpus()[0]?.model.trim()})`,
    software: {
      node: process.versions.node,
      tensorflow: backend.binding.TF_Version,
      tfjs: tf.version_core,
    },
  },
});
