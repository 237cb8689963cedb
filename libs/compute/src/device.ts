import { cpus } from 'node:os';

import type { Environment } from '@credence/contracts';

import { backend, tf } from './native/addon.ts';

/** The device that TensorFlow really chose, which need not be the one that was hoped for. */
export function describeEnvironment(): Environment {
  return {
    device: backend.isUsingGpuDevice ? 'cuda' : `cpu (${cpus()[0]?.model.trim()})`,
    software: {
      node: process.versions.node,
      tensorflow: backend.binding.TF_Version,
      tfjs: tf.version_core,
    },
  };
}
