import { useNativeGradients } from './native/gradients.ts';

useNativeGradients();

export type { Tensor } from '@tensorflow/tfjs';

export { describeEnvironment } from './device.ts';
export { eager } from './eager.ts';
export type { Executor } from './executor.ts';
export { compileInference, type Inference, type RowFunction } from './inference.ts';
export { tf } from './native/addon.ts';
export { randomNormal, randomUniform } from './native/ops.ts';
export {
  denseStack,
  dropoutMask,
  flatten,
  interpret,
  type Forward,
  type Output,
} from './networks/interpreter.ts';
export { cut, network, type Network } from './networks/network.ts';
export { Sketch } from './networks/sketch.ts';
export type { Model } from './networks/weights.ts';
export { fromTensor, scope, toTensor } from './tensors.ts';
export { traced } from './tracer/traced.ts';
export { trainingOptions, type TrainingOptions } from './training/options.ts';
export type { Objective, Step } from './training/step.ts';
export { train, type Samples } from './training/train.ts';
