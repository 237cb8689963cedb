import type { Environment } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

/** What `tf` computes on in this process. */
export interface Device {
  executor: Executor;
  environment: Environment;
  /** False for a driver that computes on the CPU. */
  isGpu: boolean;
}

/** The device could not hold what it was given. Less at a time may fit. */
export class OutOfMemory extends Error {}

/** Runs plain tfjs functions, op by op or as a compiled graph. The results are the same. */
export interface Executor {
  /**
   * Later calls must pass tensors shaped like `examples`.
   * @param others More examples. The axes in which they differ from the first may then have any size.
   */
  compile(fn: (inputs: Tensor[]) => Tensor[], examples: Tensor[], others?: Tensor[]): Compiled;
  loop(spec: LoopSpec): Loop;
}

export interface Compiled extends Disposable {
  /** The values in its largest tensor that depends on an input, if the executor knows. */
  largest?: number | undefined;
  run(inputs: Tensor[]): Tensor[];
}

export interface LoopSpec {
  /** What each step replaces, such as weights. The loop keeps its own copy. */
  state: Tensor[];
  /** The names of the state's first tensors, which are the network's weights. */
  names?: string[];
  /** What every step reads, such as the training rows. */
  data: Tensor[];
  /** An example of `Loop.run`'s feeds. Step i gets row i of each. */
  feeds: Tensor[];
  step(state: Tensor[], data: Tensor[], feeds: Tensor[]): { state: Tensor[]; loss: Tensor };
}

export interface Loop extends Disposable {
  /** Takes a step for each of the first `steps` rows of the feeds, and sums their losses. */
  run(feeds: Tensor[], steps: number): number;
  /** Replaces the data with as much again. */
  load(data: Tensor[]): void;
  /** The caller disposes of these. */
  state(): Tensor[];
}
