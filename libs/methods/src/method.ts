import type { Model, Objective, Output, Sketch, Tensor } from '@credence/compute';
import type { MethodEntry, NamedArrays, Task } from '@credence/contracts';
import type { z } from 'zod';

import type { NetworkOptions } from './options.ts';

/** Computed only if something asks for it. */
export type Lazy = () => Tensor;

export interface Prediction<Score extends string = string> {
  /**
   * Logits [batch, classes], a standardised number [batch, 1], or an image [batch, height, width, channels].
   * The softmax is taken later, in float64, where confident rows do not tie.
   */
  outputs: Tensor;
  /** What the last layer decides from, for the methods that take it as a base: [batch, features]. */
  features: Lazy;
  /** Each has the outputs' shape less its last axis. Higher means less certain. */
  scores: Record<Score, Lazy>;
  /** Each [batch, inputs]. Higher means more to blame. */
  explanations?: Record<string, Lazy> | undefined;
  /** [batch, classes, inputs] */
  reconstructions?: Lazy | undefined;
}

export type Observed = Record<string, Tensor>;
export type ObservedSplit = 'training' | 'validation';

/** Rows to train a network on. Their targets `y` are shaped like outputs: one-hot, for classes. */
export interface Course {
  /** The start of a new network. */
  input: Sketch;
  /** The shared training loop, on the training split, stopped by the validation split. */
  train: (objective: Objective) => Model;
  /** Runs `fn` on a sample of a split. */
  observe: (
    model: Model,
    split: ObservedSplit,
    fn: (output: Output, x: Tensor, y: Tensor) => Observed,
  ) => NamedArrays;
}

export interface FitContext<Options> extends Course {
  options: Options;
  classes: number;
  /** The training rows of each class. */
  classRows: number[];
  /** For each input, the column or pixel that it comes from. */
  parts: Int32Array;
}

/** One form of a method. Forms that share a name differ in their tasks, or in needing a base. */
export interface Declaration<Options, Score extends string, Chosen> {
  name: string;
  description: string;
  tasks: Task[];
  options: z.ZodType<Options>;
  /** A description of each score. */
  scores: Record<Score, string>;
  /** The score that stands for the method when ranking its mistakes. Outside classification, a variance. */
  errorScore: Chosen;
  /** The score that stands for the method when detecting unfamiliar inputs. */
  oodScore: Chosen;
}

/** What a version starts from: a network and the way to read it. */
export interface Root<Options = unknown, Score extends string = string> extends Declaration<
  Options,
  Score,
  NoInfer<Score>
> {
  /** @param unit What 1 in the outputs is in the label's unit, in which scores are given. */
  predict(output: Output, options: Options, unit: number): Prediction<NoInfer<Score>>;
}

export interface TrainedMethod<
  Options extends NetworkOptions = NetworkOptions,
  Score extends string = string,
> extends Root<Options, Score> {
  presets?: MethodEntry['presets'];
  /** The first is the default. */
  explanations?: Record<'tables' | 'images', string[]>;
  fit(context: FitContext<Options>): Model;
}

export const defineMethod = <Options extends NetworkOptions, Score extends string>(
  method: TrainedMethod<Options, Score>,
): TrainedMethod<Options, Score> => method;

/** A model with more weights, such as statistics that were measured after training. */
export const withWeights = ({ network, weights }: Model, more: NamedArrays): Model => ({
  network,
  weights: { ...weights, ...more },
});
