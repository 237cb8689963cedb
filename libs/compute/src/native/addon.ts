import { createRequire } from 'node:module';
import util from 'node:util';

import type { Tensor } from '@tensorflow/tfjs';
import type { NodeJSKernelBackend } from '@tensorflow/tfjs-node-gpu/dist/nodejs_kernel_backend.js';
import type { TensorMetadata } from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding.js';

import { tf } from '../tf.ts';

export type {
  TensorMetadata,
  TFEOpAttr as OpAttribute,
  TFJSBinding as Binding,
} from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding.js';

// The package calls these, and Node 23 removed them. They must exist before it loads.
Object.assign(util, {
  isArray: Array.isArray,
  isNullOrUndefined: (value: unknown) => value === null || value === undefined,
});

const require = createRequire(import.meta.url);

// Loading it makes TensorFlow the backend of `tf`.
require('@tensorflow/tfjs-node-gpu');

export { tf };

export const backend = tf.backend() as NodeJSKernelBackend;

/** Where the launcher put TensorFlow's list of op signatures. */
export const opListPath = require.resolve('@tensorflow/tfjs-node-gpu/lib/napi-v8/ops.pb');

/** TensorFlow's codes for element types. */
export const DType = { float32: 1, int32: 3, bool: 10, resource: 20, uint64: 23 } as const;

export const dtypeOf = (tensor: Tensor): number => backend.getDTypeInteger(tensor.dtype);

/** The addon's handle for a tensor. */
export const idOf = (tensor: Tensor): number => backend['getInputTensorIds']([tensor])[0];

/** Puts a tensor that the addon made under tfjs's memory management. */
export const adopt = (output: TensorMetadata): Tensor => backend['createOutputTensor'](output);
