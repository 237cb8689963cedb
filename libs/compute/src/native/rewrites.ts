import type { GradConfig, Tensor } from '@tensorflow/tfjs';

import { replaceGradient } from '../ops/gradients.ts';
import { ops, type Ops } from '../ops/ops.ts';
import { backend } from './addon.ts';
import { convolutionGradient } from './filter-gradient.ts';
import {
  biasAdd,
  broadcastTo,
  gatherRows,
  leakyReluGrad,
  nativeOp,
  randomRow,
  randomUniform,
  trainingBatchNorm,
} from './ops.ts';

/** tfjs builds each of these from several ops. */
const gradients: GradConfig[] = [
  {
    kernelName: 'Relu',
    inputsToSave: [],
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('ReluGrad', dy as Tensor, y!) }),
  },
  {
    kernelName: 'Relu6',
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({ x: () => nativeOp('Relu6Grad', dy as Tensor, y!) }),
  },
  {
    kernelName: 'LeakyRelu',
    inputsToSave: ['x'],
    gradFunc: (dy, [x], { alpha }) => ({
      x: () => leakyReluGrad(dy as Tensor, x!, alpha as number),
    }),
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
  Object.assign(ops, {
    biasAdd,
    broadcastTo,
    gatherRows,
    randomRow,
    randomUniform,
    trainingBatchNorm,
  } satisfies Ops);
  for (const gradient of gradients) replaceGradient(gradient);
  if (!backend.isUsingGpuDevice) replaceGradient(convolutionGradient());
}
