import {
  calibrateScores,
  threshold,
  tooFewRows,
  type Calibration,
  type Operation,
} from '../calibration.ts';
import type { NumberColumns } from '../conformal.ts';
import { average, proportion, unmeasured, type Measure } from '../measures.ts';
import { sum } from '../summaries.ts';
import { absoluteErrors, type LabelledNumbers, type Numbers } from './numbers.ts';

// Split conformal intervals: the prediction, give or take one multiple of each row's predicted deviation.

/** Of the calibration rows' mean deviation. Rows of almost no variance would widen all the others' intervals. */
const SMALLEST_SHARE = 0.1;

const root = (variance: number): number => Math.sqrt(Math.max(0, variance));

function deviationsOf(variances: Float64Array, calibrated: Float64Array): Float64Array {
  const floor = (SMALLEST_SHARE * sum(calibrated.map(root))) / calibrated.length;
  return variances.map((variance) => (floor > 0 ? Math.max(floor, root(variance)) : 1));
}

function nonconformityOf(
  numbers: LabelledNumbers,
  { scores }: Calibration,
  errorScore: string,
): Float64Array {
  const deviations = deviationsOf(numbers.scores[errorScore]!, scores[errorScore]!);
  return absoluteErrors(numbers).map((error, row) => error / deviations[row]!);
}

export function calibrateRegression(numbers: LabelledNumbers, errorScore: string): Calibration {
  const calibration = calibrateScores(numbers.scores);
  return {
    ...calibration,
    nonconformity: nonconformityOf(numbers, calibration, errorScore).toSorted(),
  };
}

/** Null with too few calibration rows. */
export function conformalIntervals(
  { values, scores }: Numbers,
  { calibration, operatingPoint, errorScore }: Operation,
): { low: Float64Array; high: Float64Array } | null {
  const multiple = threshold(calibration.nonconformity, operatingPoint.alpha);
  if (multiple === undefined) return null;
  const deviations = deviationsOf(scores[errorScore]!, calibration.scores[errorScore]!);
  return {
    low: values.map((value, row) => value - multiple * deviations[row]!),
    high: values.map((value, row) => value + multiple * deviations[row]!),
  };
}

/** Each row's interval, and whether that holds its label. */
export function intervalColumns(numbers: LabelledNumbers, operation: Operation): NumberColumns {
  const { calibration, operatingPoint, errorScore } = operation;
  const multiple = threshold(calibration.nonconformity, operatingPoint.alpha);
  if (multiple === undefined) return {};
  // Judged as calibration was, so that rounding cannot put a tied row just outside.
  const scores = nonconformityOf(numbers, calibration, errorScore);
  return {
    ...conformalIntervals(numbers, operation),
    covered: scores.map((score) => Number(score <= multiple)),
  };
}

/** @param operation Gives the reason if there are no intervals. Without one, there are then no measures. */
export function intervalMeasures(
  { low, high, covered }: NumberColumns,
  operation?: Operation,
): Measure[] {
  if (low && high && covered)
    return [
      proportion('coverage', covered.length, (row) => covered[row] === 1),
      average(
        'interval_width',
        high.map((end, row) => end - low[row]!),
        'rows',
      ),
    ];
  if (!operation) return [];
  const reason = tooFewRows(operation.calibration.nonconformity, operation.operatingPoint.alpha);
  return [unmeasured(['coverage', 'interval_width'], reason)];
}
