import {
  compileInference,
  Sketch,
  train,
  type Checkpoints,
  type Executor,
  type Model,
  type Objective,
  type RowFunction,
  type Samples,
  type TrainingOptions,
} from '@credence/compute';
import { rowSize, sliceRows, type EpochReport, type NamedArrays } from '@credence/contracts';

import type { Course, ObservedSplit } from '../method.ts';

/** Statistics need no more rows than this, nor more values. */
const MOST_ROWS = 20_000;
const MOST_VALUES = 2 ** 27;

export interface CourseSetup extends Record<ObservedSplit, Samples> {
  executor: Executor;
  options: TrainingOptions;
  seed: number;
  onEpoch: (report: EpochReport) => void;
  checkpoints?: Checkpoints | undefined;
}

/** Runs `fn` on the first rows of a split, which come in a shuffled order. */
export function observe(
  executor: Executor,
  model: Model,
  { inputs, targets }: Samples,
  fn: RowFunction,
  size = rowSize(inputs),
): NamedArrays {
  const rows = Math.min(MOST_ROWS, Math.ceil(MOST_VALUES / size));
  const arrays = [inputs, targets].map((array) => sliceRows(array, 0, rows));
  using inference = compileInference(
    executor,
    model,
    arrays.map(({ shape }) => shape.slice(1)),
    fn,
  );
  return inference.run(model.weights, ...arrays);
}

/** @param shape Of a row as the network sees it, which is after `prepare`. */
export function courseOf(
  setup: CourseSetup,
  { augment, prepare }: Pick<Objective, 'augment' | 'prepare'> = {},
  shape = setup.training.inputs.shape.slice(1),
): Course {
  const input = Sketch.input(shape);
  return {
    input,
    train: (objective) => train({ ...objective, augment, prepare }, setup),
    observe: (model, split, fn) =>
      observe(
        setup.executor,
        model,
        setup[split],
        (forward, rows, y) => {
          const x = prepare?.(rows) ?? rows;
          return fn(forward(x), x, y);
        },
        input.size,
      ),
  };
}
