import { categoryKey } from '../categories.ts';
import { isMissing, type ColumnValues } from '../cells.ts';
import type { Label } from './labels.ts';
import type { SurveyedColumn } from './statistics.ts';

/** Whether a column gives the label away by itself. */
export function restatesLabel(column: SurveyedColumn, labels: ColumnValues, label: Label): boolean {
  const { sample, sampled, distinct } = column;
  if (sampled < 20) return false;
  const rows = [...sample.keys()].filter((row) => !isMissing(sample[row]));
  if (label.task === 'regression') {
    return (
      !Array.isArray(sample) &&
      Math.abs(correlation(rows, sample, labels as Float64Array)) >= 0.9999
    );
  }

  const bySpelling = Map.groupBy(rows, (row) => labels[row]!);
  const classes = [
    ...Map.groupBy(bySpelling, ([spelling]) => categoryKey(String(spelling))).values(),
  ].map((groups) => groups.flatMap(([, members]) => members.map((row) => sample[row]!)));
  // A very rare class may stand apart by chance.
  if (classes.filter(({ length }) => length >= 5).length < 2) return false;
  if (Array.isArray(sample)) {
    // No value occurs in two classes.
    return (
      distinct <= sampled / 5 &&
      classes.reduce((sum, values) => sum + new Set(values).size, 0) === distinct
    );
  }
  const ranges = classes
    .map((values) => Float64Array.from(values as number[]).toSorted())
    .toSorted((a, b) => a[0]! - b[0]!);
  return ranges.slice(1).every((range, previous) => range[0]! > ranges[previous]!.at(-1)!);
}

function correlation(rows: number[], x: Float64Array, y: Float64Array): number {
  const mean = (of: (row: number) => number): number =>
    rows.reduce((sum, row) => sum + of(row), 0) / rows.length;
  const [meanX, meanY] = [mean((row) => x[row]!), mean((row) => y[row]!)];
  const covariance = mean((row) => (x[row]! - meanX) * (y[row]! - meanY));
  return (
    covariance /
    Math.sqrt(mean((row) => (x[row]! - meanX) ** 2) * mean((row) => (y[row]! - meanY) ** 2))
  );
}
