// What every device shares. A program picks its own by importing `./native` or `./webgpu`.
import { useGradients } from './ops/gradients.ts';

useGradients();

export type { Tensor } from '@tensorflow/tfjs';

export { eager } from './eager.ts';
export { OutOfMemory, type Device, type Executor, type Loop, type LoopSpec } from './executor.ts';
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
export type { Checkpoint, Checkpoints } from './training/checkpoints.ts';
export type { Samples, StreamedSamples } from './training/learner.ts';
export { trainingOptions, type TrainingOptions } from './training/options.ts';
export type { Objective, Step } from './training/step.ts';
export { train } from './training/train.ts';
