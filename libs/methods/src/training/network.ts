import type { Model, StreamedSamples, Tensor } from '@credence/compute';

import type { TrainedMethod } from '../method.ts';
import type { NetworkOptions } from '../options.ts';
import { courseOf, type CourseSetup } from './course.ts';
import { jitter } from './jitter.ts';
import { fromOneHot, oneHot } from './one-hot.ts';
import { smote } from './smote.ts';

export interface NetworkSetup extends CourseSetup {
  /** With nothing left to `settle`. */
  options: NetworkOptions;
  parts: Int32Array;
}

/** Has a method build and train its network on encoded rows. */
export function fitNetwork(method: TrainedMethod, setup: NetworkSetup): Model {
  const { options, parts, seed } = setup;
  const classes = setup.training.targets.shape[1]!;
  const training: StreamedSamples = options.oversample
    ? oneHot(smote(fromOneHot(setup.training), seed), classes)
    : setup.training;
  const classRows = Array.from({ length: classes }, () => 0);
  for (const read of training.parts ?? [() => training]) {
    const { values } = read().targets;
    for (let i = 0; i < values.length; i++) classRows[i % classes]! += values[i]!;
  }
  const augment =
    options.jitter > 0 ? (x: Tensor, key: Tensor) => jitter(x, options.jitter, key) : undefined;

  return method.fit({
    ...courseOf({ ...setup, training }, { augment }),
    // Statistics are of real rows, never of SMOTE's.
    observe: courseOf(setup).observe,
    options,
    classes,
    classRows,
    parts,
  });
}
