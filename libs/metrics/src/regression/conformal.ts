import {
  calibrateScores,
  threshold,
  tooFewRows,
  type Calibration,
  type Operation,
} from '../calibration.ts';
import { meanOf, wilson, type Result } from '../intervals.ts';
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

export function intervalResults(numbers: LabelledNumbers, operation: Operation): Result[] {
  const { calibration, operatingPoint, errorScore } = operation;
  const multiple = threshold(calibration.nonconformity, operatingPoint.alpha);
  if (multiple === undefined) {
    const none = tooFewRows(calibration.nonconformity, operatingPoint.alpha);
    return (['coverage', 'interval_width'] as const).map((name) => ({
      name,
      score: null,
      ...none,
    }));
  }
  // Judged as calibration was, so that rounding cannot put a tied row just outside.
  const scores = nonconformityOf(numbers, calibration, errorScore);
  const covered = scores.filter((score) => score <= multiple).length;
  const widths = deviationsOf(numbers.scores[errorScore]!, calibration.scores[errorScore]!).map(
    (deviation) => 2 * multiple * deviation,
  );
  return [
    { name: 'coverage', score: null, ...wilson(covered, scores.length) },
    meanOf('interval_width', widths, 'rows'),
  ];
}
