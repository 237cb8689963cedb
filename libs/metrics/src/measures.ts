import type { MetricName } from './definitions.ts';
import { sumOver, type Counts } from './summaries.ts';

/** Metrics that share a pass over the rows. */
export interface Measure {
  names: MetricName[];
  score?: string | undefined;
  /** A value for each name, or NaN. */
  compute(counts: Counts): number[];
  /** What a NaN means. */
  undefinedBecause?: string;
  /** The rarer outcome, which decides whether a bootstrap can be trusted. */
  rarer: { rows: number; what: string };
  /** Whether its values are amounts, for which 0 and 1 are not the ends of a proportion. */
  amounts?: boolean;
  /** Whether it is a share of `rarer.rows`, and so has an interval however few they are. */
  proportion?: boolean;
}

export const unmeasured = (names: MetricName[], undefinedBecause: string): Measure => ({
  names,
  compute: () => names.map(() => NaN),
  undefinedBecause,
  rarer: { rows: 0, what: 'rows' },
});

/** How many times some rows occur in a resample. */
type Counter = (counts: Counts) => number;

export const counterOf =
  (rows: Int32Array): Counter =>
  (counts) => {
    let total = 0;
    for (let i = 0; i < rows.length; i++) total += counts[rows[i]!]!;
    return total;
  };

/** Counts the first rows in an order of them all, by way of the others if those are fewer. */
export function counterOfFirst(order: Int32Array, size: number): Counter {
  if (2 * size <= order.length) return counterOf(order.subarray(0, size));
  const others = counterOf(order.subarray(size));
  return (counts) => counts.total - others(counts);
}

/** Every row, with those that pass a test first, and how many those are. */
function partition(rows: number, test: (row: number) => boolean): [Int32Array, size: number] {
  const order = new Int32Array(rows);
  let size = 0;
  for (let row = 0; row < rows; row++) order[test(row) ? size++ : rows - 1 - row + size] = row;
  return [order, size];
}

/** @param rows How many trials the data itself has. */
export const ratio = (name: MetricName, hits: Counter, trials: Counter, rows: number): Measure => ({
  names: [name],
  compute: (counts) => [hits(counts) / trials(counts)],
  rarer: { rows, what: 'rows' },
  proportion: true,
});

/** The share of hits among some rows, or all. */
export function proportion(
  name: MetricName,
  rows: number,
  isHit: (row: number) => boolean,
  isAmong?: (row: number) => boolean,
): Measure {
  const hits = counterOfFirst(
    ...partition(rows, isAmong ? (row) => isAmong(row) && isHit(row) : isHit),
  );
  if (!isAmong) return ratio(name, hits, ({ total }) => total, rows);
  const [order, size] = partition(rows, isAmong);
  return ratio(name, hits, counterOfFirst(order, size), size);
}

/** The mean of the amounts that are not NaN. */
export function average(name: MetricName, values: Float64Array, what: string): Measure {
  const [order, size] = partition(values.length, (row) => !Number.isNaN(values[row]));
  const [rows, count] = [order.subarray(0, size), counterOfFirst(order, size)];
  return {
    names: [name],
    compute: (counts) => [sumOver(rows, values, counts) / count(counts)],
    rarer: { rows: size, what },
    amounts: true,
  };
}

export function rarerOutcome(wrong: number, rows: number): Measure['rarer'] {
  return wrong <= rows - wrong
    ? { rows: wrong, what: 'misclassified rows' }
    : { rows: rows - wrong, what: 'correct rows' };
}
