import { probabilityColumns, type PredictedSet } from '@credence/data/tables';
import {
  conformalColumns,
  conformalIntervals,
  groupNumbers,
  intervalColumns,
  verdictsOf,
  type Numbers,
  type Operation,
  type Predictions,
} from '@credence/metrics';

import type { Predicted } from './examiner.ts';

// The columns of an evaluation's file, whoever made the predictions.

type Columns = PredictedSet['columns'];

export const withGroups = <Rows extends Predicted>(rows: Rows): Rows => ({
  ...rows,
  groups: rows.groupNames && groupNumbers(rows.groupNames),
});

export const countGroups = ({ groups }: Predicted): number | null =>
  groups ? new Set(groups).size : null;

export function classColumns(
  classes: string[],
  { labels, ...rows }: Predictions & { labels?: Int32Array | undefined },
  operation: Operation,
): Columns {
  return {
    label: labels && Array.from(labels, (c) => classes[c]!),
    ...probabilityColumns(classes, rows.probabilities),
    ...(labels && conformalColumns({ ...rows, labels }, operation)),
  };
}

export function numberColumns(
  { targets, ...rows }: Numbers & { targets?: Float64Array | undefined },
  operation: Operation,
): Columns {
  const none = rows.values.map(() => NaN);
  return {
    label: targets,
    prediction: rows.values,
    variance: rows.scores[operation.errorScore],
    low: none,
    high: none,
    ...(targets
      ? intervalColumns({ ...rows, targets }, operation)
      : conformalIntervals(rows, operation)),
  };
}

/** @param own A task's columns. */
export function tabulate(
  set: Predicted,
  { label, ...own }: Columns,
  operation: Operation,
): PredictedSet {
  const verdict = verdictsOf(set.scores, operation) ?? undefined;
  const scores = Object.entries(set.scores).map(([name, values]) => [`score_${name}`, values]);
  return {
    ood: set.ood,
    keys: set.keys(),
    columns: {
      label,
      verdict,
      ...own,
      ...Object.fromEntries(scores),
      ...(set.groups && { group: set.groupNames }),
    },
  };
}
