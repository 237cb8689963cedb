import type { Model, Objective, Output, Sketch, Tensor } from '@credence/compute';
import type { MethodEntry, NamedArrays, Task } from '@credence/contracts';
import type { z } from 'zod';

import type { SharedOptions } from './options.ts';

/** Computed only if something asks for it. */
type Lazy = () => Tensor;

export interface Prediction<Score extends string = string> {
  /** [batch, classes]. The softmax is taken later, in float64, where confident rows do not tie. */
  logits: Tensor;
  /** What the classifier decides from, for the methods that take it as a base: [batch, features]. */
  features: Lazy;
  /** Each [batch]. Higher means less certain. */
  scores: Record<Score, Lazy>;
  /** Each [batch, inputs]. Higher means more to blame. */
  explanations?: Record<string, Lazy> | undefined;
  /** [batch, classes, inputs] */
  reconstructions?: Lazy | undefined;
}

export type Observed = Record<string, Tensor>;
export type ObservedSplit = 'training' | 'validation';

export interface FitContext<Options> {
  options: Options;
  /** The start of a new network. */
  input: Sketch;
  classes: number;
  /** The training rows of each class. */
  classRows: number[];
  /** For each input, the column or pixel that it comes from. */
  parts: Int32Array;
  /** The shared training loop, on the training split, stopped by the validation split. */
  train: (objective: Objective) => Model;
  /** Runs `fn` on a sample of a split, with one-hot labels. */
  observe: (
    model: Model,
    split: ObservedSplit,
    fn: (output: Output, x: Tensor, y: Tensor) => Observed,
  ) => NamedArrays;
}

interface Declaration<Options, Score extends string, Chosen> {
  name: string;
  description: string;
  tasks: Task[];
  options: z.ZodType<Options>;
  /** A description of each score. */
  scores: Record<Score, string>;
  /** The score that stands for the method when ranking its mistakes. */
  errorScore: Chosen;
  /** The score that stands for the method when detecting unfamiliar inputs. */
  oodScore: Chosen;
}

export interface TrainedMethod<
  Options extends SharedOptions = SharedOptions,
  Score extends string = string,
> extends Declaration<Options, Score, NoInfer<Score>> {
  needsBase?: false;
  presets?: MethodEntry['presets'];
  /** The first is the default. */
  explanations?: Record<'tables' | 'images', string[]>;
  fit(context: FitContext<Options>): Model;
  predict(output: Output, x: Tensor, options: Options): Prediction<NoInfer<Score>>;
}

/** Fitted on top of any classifier. Its versions keep their base's scores and explanations too. */
export interface PostHocMethod<
  Options = unknown,
  Score extends string = string,
> extends Declaration<Options, Score, NoInfer<Score> | 'base'> {
  needsBase: true;
  /** @param observe The base's `logits` and `features`, and the one-hot `labels`, of a sample of a split. */
  fit(
    observe: (
      split: ObservedSplit,
    ) => Record<'logits' | 'features' | 'labels', NamedArrays[string]>,
    options: Options,
  ): NamedArrays;
  /** @param fitted What `fit` returned, by name. */
  predict(
    base: Prediction,
    fitted: (name: string) => Tensor,
    options: Options,
  ): Pick<Prediction<NoInfer<Score>>, 'logits' | 'scores'>;
}

export type Method = TrainedMethod | PostHocMethod;

export const defineMethod = <Options extends SharedOptions, Score extends string>(
  method: TrainedMethod<Options, Score>,
): TrainedMethod<Options, Score> => method;

export const definePostHoc = <Options, Score extends string>(
  method: Omit<PostHocMethod<Options, Score>, 'needsBase'>,
): PostHocMethod<Options, Score> => ({ ...method, needsBase: true });

/** A model with more weights, such as statistics that were measured after training. */
export const withWeights = ({ network, weights }: Model, more: NamedArrays): Model => ({
  network,
  weights: { ...weights, ...more },
});
