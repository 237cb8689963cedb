import { useNativeGradients } from './native/gradients.ts';

useNativeGradients();

export type { Tensor } from '@tensorflow/tfjs';

export { describeEnvironment } from './device.ts';
export { eager } from './eager.ts';
export type { Executor } from './executor.ts';
export { compileInference, type Inference } from './inference.ts';
export { tf } from './native/addon.ts';
export { interpret, type Forward } from './networks/interpreter.ts';
export { cut, network, perceptron, type Network } from './networks/network.ts';
export type { Model } from './networks/weights.ts';
export { traced } from './tracer/traced.ts';
export { trainingOptions, type TrainingOptions } from './training/options.ts';
export { train, type Objective, type Samples } from './training/train.ts';
