import { badInput, quote, quoteAll, type Rung } from '@credence/contracts';
import type { Reported } from '@credence/data/reported';
import { categoryFinder, isMissing, type PredictedSet } from '@credence/data/tables';
import {
  calibrate,
  calibrateRegression,
  evaluate,
  evaluateRegression,
  ladderOf,
  mapScores,
  pick,
  type Calibration,
  type Operation,
  type Report,
  type Scores,
} from '@credence/metrics';

import { classColumns, numberColumns, withGroups } from '../evaluation/columns.ts';
import type { Predicted } from '../evaluation/examiner.ts';
import type { Scoring } from './scores.ts';
import type { Chosen } from './sets.ts';

/** A set of reported rows. Only those with labels may be calibrated on or measured. */
export interface ReportedSet extends Predicted {
  columns(operation: Operation): PredictedSet['columns'];
  calibrate(): Calibration;
  measure(oodSets: Record<string, Scores>, operation: Operation): Report;
  ladder(): Rung[] | null;
}

export function setOf(file: Reported, scoring: Scoring, chosen: Chosen): ReportedSet {
  const { ood, rows, keys, groupNames } = chosen;
  const scores = mapScores(scoring.scores, (values) => pick(values, rows));
  const common = withGroups({
    ood,
    keys: () => keys,
    scores,
    groupNames: ood ? undefined : groupNames,
  });
  const { classes, outputs } = file;
  if (classes.length === 0) {
    const numbers = { ...common, values: pick(outputs[0]!, rows) };
    const labelled = ood ? undefined : { ...numbers, targets: targetsOf(chosen) };
    return {
      ...common,
      columns: (operation) => numberColumns(labelled ?? numbers, operation),
      calibrate: () => calibrateRegression(labelled!, scoring.errorScore),
      measure: (oodSets, operation) => evaluateRegression(labelled!, oodSets, operation),
      ladder: () => null,
    };
  }
  const probabilities = new Float64Array(rows.length * classes.length).map(
    (_, i) => outputs[i % classes.length]![rows[Math.floor(i / classes.length)]!]!,
  );
  const predictions = { ...common, classes: classes.length, probabilities };
  const labelled = ood ? undefined : { ...predictions, labels: classesOf(chosen, classes) };
  return {
    ...common,
    columns: (operation) => classColumns(classes, labelled ?? predictions, operation),
    calibrate: () => calibrate(labelled!),
    measure: (oodSets, operation) => evaluate(labelled!, oodSets, operation),
    ladder: () => ladderOf(labelled!, scoring.errorScore, keys),
  };
}

function labelsOf({ labels, rows }: Chosen): (string | number)[] {
  if (!labels) throw badInput('The file needs a column "label", or else give --dataset.');
  const blank = rows.find((_, i) => isMissing(labels[i]));
  if (blank !== undefined)
    throw badInput(`Row ${blank + 1} has no label. Only rows of an OOD set may lack one.`);
  return [...labels] as (string | number)[];
}

function targetsOf(chosen: Chosen): Float64Array {
  const labels = labelsOf(chosen);
  const text = labels.find((label) => !Number.isFinite(Number(label)));
  if (text === undefined) return Float64Array.from(labels, Number);
  throw badInput(`The file predicts numbers, but one label is ${quote(String(text))}.`);
}

function classesOf(chosen: Chosen, classes: string[]): Int32Array {
  const find = categoryFinder(classes);
  return Int32Array.from(labelsOf(chosen), (label) => {
    if (find(label) !== -1) return find(label);
    throw badInput(
      `The label ${quote(String(label))} has no column of probabilities. There are columns for ${quoteAll(classes)}.`,
    );
  });
}
