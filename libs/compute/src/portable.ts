// What loads without the native addon. It is the package's entry under the `portable` condition.
import { useGradients } from './ops/gradients.ts';

useGradients();

export type { Tensor } from '@tensorflow/tfjs';

export { eager, eagerSteps } from './eager.ts';
export type { Executor, LoopSpec } from './executor.ts';
export {
  compileForImages,
  compileInference,
  type Inference,
  type RowFunction,
} from './inference.ts';
export { cutsOf, renamed } from './networks/graph.ts';
export { interpret, type Forward, type Output } from './networks/interpreter.ts';
export { denseStack, dropoutMask, flatten } from './networks/layers.ts';
export { network, sourcesOf, type Layer, type Network } from './networks/network.ts';
export { Sketch } from './networks/sketch.ts';
export type { Model } from './networks/weights.ts';
export { compileOnDemand } from './on-demand.ts';
export { randomNormal, randomUniform } from './ops/random.ts';
export { fromTensor, scope, stopGradient, toTensor, toTensors } from './tensors.ts';
export { tf } from './tf.ts';
export { trainingOptions, type TrainingOptions } from './training/options.ts';
export type { Objective, Step } from './training/step.ts';
export { train, type Samples } from './training/train.ts';
