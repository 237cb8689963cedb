import type { GradConfig, Tensor } from '@tensorflow/tfjs';

import { replaceGradient } from '../ops/gradients.ts';
import { ops, type Ops } from '../ops/ops.ts';
import { broadcastTo, gatherRows, nativeOp, randomUniform, trainingBatchNorm } from './ops.ts';

/** tfjs builds each of these from several ops. */
const gradients: GradConfig[] = [
  {
    kernelName: 'Relu',
    inputsToSave: [],
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('ReluGrad', dy as Tensor, y!) }),
  },
  {
    kernelName: 'Sigmoid',
    inputsToSave: [],
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('SigmoidGrad', y!, dy as Tensor) }),
  },
];

/** Puts TensorFlow's own kernels, which are faster and can be traced, in place of the portable ones. */
export function useNativeRewrites(): void {
  Object.assign(ops, { broadcastTo, gatherRows, randomUniform, trainingBatchNorm } satisfies Ops);
  for (const gradient of gradients) replaceGradient(gradient);
}
