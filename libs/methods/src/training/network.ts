import { Sketch, train, type Executor, type Model, type Tensor } from '@credence/compute';
import type { EpochReport } from '@credence/contracts';

import type { ObservedSplit, TrainedMethod } from '../method.ts';
import type { SharedOptions } from '../options.ts';
import { jitter } from './jitter.ts';
import { observe, oneHot, type Labelled } from './observe.ts';
import { smote } from './smote.ts';

export interface NetworkSetup extends Record<ObservedSplit, Labelled> {
  executor: Executor;
  /** With nothing left to `settle`. */
  options: SharedOptions;
  classes: number;
  parts: Int32Array;
  seed: number;
  onEpoch: (report: EpochReport) => void;
}

/** Has a method build and train its network on encoded rows. */
export function fitNetwork(method: TrainedMethod, setup: NetworkSetup): Model {
  const { executor, options, classes, parts, seed } = setup;
  const training = options.oversample ? smote(setup.training, seed) : setup.training;
  const classRows = Array.from({ length: classes }, () => 0);
  for (const label of training.labels) classRows[label]!++;
  const augment =
    options.jitter > 0 ? (x: Tensor, key: Tensor) => jitter(x, options.jitter, key) : undefined;

  return method.fit({
    options,
    input: Sketch.input(training.inputs.shape.slice(1)),
    classes,
    classRows,
    parts,
    train: (objective) =>
      train(
        { ...objective, augment },
        {
          ...setup,
          training: oneHot(training, classes),
          validation: oneHot(setup.validation, classes),
        },
      ),
    // Statistics are of real rows, never of SMOTE's.
    observe: (model, split, fn) =>
      observe(executor, model, oneHot(setup[split], classes), (forward, x, y) =>
        fn(forward(x), x, y),
      ),
  });
}
