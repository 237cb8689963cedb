import { readMeasuredSamples } from '@credence/data';
import {
  calibrateRegression,
  conformalIntervals,
  evaluateRegression,
  type Numbers,
} from '@credence/metrics';

import { createRegressor, type Fitted } from '../../predictor.ts';
import type { Workbench } from '../../training/fit.ts';
import { numberColumns } from '../columns.ts';
import type { Examiner } from '../examiner.ts';
import { misreadNumbers } from '../misreading.ts';
import { rowExaminer } from '../rows/examiner.ts';

/** A float32 holds no more. */
const DIGITS = 7;

export function regression(workbench: Workbench, fitted: Fitted): Examiner {
  const { errorScore } = fitted.manifest;
  return rowExaminer<Numbers, { targets: Float64Array }>(workbench, fitted, {
    createRunner: createRegressor,
    read: readMeasuredSamples,
    calibrate: (rows) => calibrateRegression(rows, errorScore),
    measure: evaluateRegression,
    columnsOf: numberColumns,
    judge(rows, row, operation) {
      const intervals = conformalIntervals(rows, operation);
      return {
        label: rows.targets ? String(rows.targets[row]) : null,
        prediction: String(Number(rows.values[row]!.toPrecision(DIGITS))),
        interval: intervals && { low: intervals.low[row]!, high: intervals.high[row]! },
      };
    },
    warningsOf: (rows) => misreadNumbers(rows, fitted),
  });
}
