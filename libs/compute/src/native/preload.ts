import { dlopen } from 'node:ffi';
import { createRequire } from 'node:module';

/** Loads all of TensorFlow but the addon, which would fix the number of threads before a job has chosen it. */
export function preload(library: string): Disposable {
  createRequire(import.meta.url)('@tensorflow/tfjs-node-gpu/dist/register_all_kernels.js');
  return dlopen(library);
}
