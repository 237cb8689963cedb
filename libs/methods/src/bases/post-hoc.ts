import type { Model, Output, Tensor, TrainingOptions } from '@credence/compute';
import type { FloatArray, Manifest, NamedArrays, Task } from '@credence/contracts';

import type { Course, Declaration, Lazy, ObservedSplit, Prediction } from '../method.ts';

/** A frozen version's prediction on one batch, open at its cuts. */
export interface Base extends Prediction {
  task: Task;
  /** What 1 in the outputs is in the label's unit. */
  unit: number;
  at: (layer: string) => Tensor;
  /** What it would have predicted, had that layer given this value. */
  from: (layer: string, value: Tensor) => Base;
}

export type Cut = Manifest['cuts'][number];

/** The shapes of a base. Each is of one row. */
export interface Survey {
  task: Task;
  /** From the input on. */
  cuts: Cut[];
  /** The cuts that feed a learned layer, and so hold finished features. Never empty. */
  stages: Cut[];
  outputShape: number[];
}

export interface PostHocContext<Options> extends Survey {
  options: Options;
  /** The base's `logits` and `features`, and the one-hot `labels`, of a sample of a split. */
  observe: (split: ObservedSplit) => Record<'logits' | 'features' | 'labels', FloatArray>;
  /**
   * Rows on which to train a module. Its `x` is what `reads` gives, computed once if it fits in memory.
   * @param targets With `inputs`, its `y` is the base's input.
   */
  attach: (
    reads: (base: Base) => Tensor,
    options: TrainingOptions,
    targets?: 'labels' | 'inputs',
  ) => Course;
  /** The base's outputs, from the value of a cut. */
  resume: (layer: string, value: Tensor) => Tensor;
}

/** Fitted on top of a version, whose scores and explanations it keeps. */
export interface PostHocMethod<
  Options = unknown,
  Score extends string = string,
> extends Declaration<Options, Score, NoInfer<Score> | 'base'> {
  /** Whether the seed changes its result. */
  seeded?: boolean;
  /** How often `fit` goes through its epochs, if more than once. */
  trainings?: number;
  /** Makes the choices that the options leave to the base and the number of training rows. */
  settle?(options: Options, survey: Survey, rows: number): Options;
  fit?(context: PostHocContext<Options>): Model;
  /**
   * The base's outputs stand, unless it returns others.
   * @param fitted Of the model that `fit` returned. `fitted.with('x', value)` runs its network.
   */
  predict(
    base: Base,
    fitted: Output,
    options: Options,
  ): { outputs?: Tensor; scores: Record<NoInfer<Score>, Lazy> };
}

export const definePostHoc = <Options, Score extends string>(
  method: PostHocMethod<Options, Score>,
): PostHocMethod<Options, Score> => method;

/** A model that is weights alone. */
export const statistics = (weights: NamedArrays): Model => ({
  network: { input: 'x', layers: [] },
  weights,
});
