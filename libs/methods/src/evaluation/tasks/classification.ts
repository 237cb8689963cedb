import { readLabelledSamples } from '@credence/data';
import {
  calibrate,
  conformalMembers,
  evaluate,
  ladderOf,
  predictedClass,
  probabilitiesOf,
  type Predictions,
} from '@credence/metrics';

import { createPredictor, type Fitted } from '../../predictor.ts';
import type { Workbench } from '../../training/fit.ts';
import { classColumns } from '../columns.ts';
import type { Examiner } from '../examiner.ts';
import { misreadClasses } from '../misreading.ts';
import { rowExaminer } from '../rows/examiner.ts';

export function classification(workbench: Workbench, fitted: Fitted): Examiner {
  const { classes, errorScore } = fitted.manifest;
  return rowExaminer<Predictions, { labels: Int32Array }>(workbench, fitted, {
    createRunner: createPredictor,
    read: readLabelledSamples,
    calibrate,
    measure: evaluate,
    ladderOf: (rows) => ladderOf(rows, errorScore, rows.keys()),
    columnsOf: (rows, operation) => classColumns(classes, rows, operation),
    judge(rows, row, operation) {
      const probabilities = probabilitiesOf(rows, row);
      const predicted = predictedClass(rows, row);
      const members = conformalMembers(probabilities, operation);
      return {
        probabilities,
        label: rows.labels ? classes[rows.labels[row]!]! : null,
        prediction: classes[predicted]!,
        probability: probabilities[predicted]!,
        conformalSet: members && classes.filter((_, c) => members[c]),
      };
    },
    warningsOf: (rows) => misreadClasses(rows, fitted),
  });
}
