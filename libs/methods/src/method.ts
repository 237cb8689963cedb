import type { Forward, Model, Objective, Tensor, TrainingOptions } from '@credence/compute';
import type { Task } from '@credence/contracts';
import type { z } from 'zod';

export interface FitContext<Options> {
  options: Options;
  /** The width of an encoded row. */
  features: number;
  classes: number;
  /** The shared training loop, on the training split, stopped by the validation split. */
  train: (objective: Objective) => Model;
}

export interface Prediction<Score extends string> {
  /** [batch, classes]. The softmax is taken later, in float64, where confident rows do not tie. */
  logits: Tensor;
  /** Each [batch]. Higher means less certain. */
  scores: Record<Score, Tensor>;
}

export interface Method<
  Options extends TrainingOptions = TrainingOptions,
  Score extends string = string,
> {
  name: string;
  description: string;
  tasks: Task[];
  options: z.ZodType<Options>;
  /** A description of each score. */
  scores: Record<Score, string>;
  /** The score that stands for the method when ranking its mistakes. */
  errorScore: NoInfer<Score>;
  /** The score that stands for the method when detecting unfamiliar inputs. */
  oodScore: NoInfer<Score>;
  fit(context: FitContext<Options>): Model;
  predict(forward: Forward, x: Tensor): Prediction<NoInfer<Score>>;
}

export const defineMethod = <Options extends TrainingOptions, Score extends string>(
  method: Method<Options, Score>,
): Method<Options, Score> => method;
