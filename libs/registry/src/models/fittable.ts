import { badInput, plural, SPLITS, type NamedProfile, type Task } from '@credence/contracts';

import type { DatasetVersion } from '../generated/client.ts';
import { checkNotArchived } from '../references.ts';

/** Returns a dataset's task, if a version can be fitted, calibrated and measured on it. */
export function checkFittable({ reference, profile }: NamedProfile, version: DatasetVersion): Task {
  checkNotArchived(reference, version);
  const { task, splits, rows, images } = profile;
  if (task === null) {
    throw badInput(
      `${reference} has no labels. Add it again with --label${images ? ', or with --task super-resolution' : ''}.`,
    );
  }
  const empty = SPLITS.find((split) => splits[split] === 0);
  if (!empty) return task;
  throw badInput(
    `${reference} is too small to train on: its ${plural(rows, 'row')} leave the ${empty} split empty. Add about 10 rows${task === 'classification' ? ' of each class' : ''}.`,
  );
}
