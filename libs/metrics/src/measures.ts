import type { MetricName } from './definitions.ts';
import { otherRows, rowsWhere, sumOver, type Counts } from './summaries.ts';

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

/** Counts some of a resample's rows, by way of the others if those are fewer. */
function counter(rows: number, chosen: Int32Array): (counts: Counts) => number {
  const inverse = 2 * chosen.length > rows;
  const visited = inverse ? otherRows(rows, chosen) : chosen;
  return (counts) => {
    let total = 0;
    for (let i = 0; i < visited.length; i++) total += counts[visited[i]!]!;
    return inverse ? counts.total - total : total;
  };
}

/** The share of hits among some rows, or all. */
export function proportion(
  name: MetricName,
  rows: number,
  isHit: (row: number) => boolean,
  isAmong: (row: number) => boolean = () => true,
): Measure {
  const among = rowsWhere(rows, isAmong);
  const hit = rowsWhere(among.length, (i) => isHit(among[i]!));
  for (let i = 0; i < hit.length; i++) hit[i] = among[hit[i]!]!;
  const [hits, trials] = [counter(rows, hit), counter(rows, among)];
  return {
    names: [name],
    compute: (counts) => [hits(counts) / trials(counts)],
    rarer: { rows: among.length, what: 'rows' },
    proportion: true,
  };
}

/** The mean of the amounts that are not NaN. */
export function average(name: MetricName, values: Float64Array, what: string): Measure {
  const rows = rowsWhere(values.length, (row) => !Number.isNaN(values[row]));
  const count = counter(values.length, rows);
  return {
    names: [name],
    compute: (counts) => [sumOver(rows, values, counts) / count(counts)],
    rarer: { rows: rows.length, what },
    amounts: true,
  };
}

export function rarerOutcome(wrong: number, rows: number): Measure['rarer'] {
  return wrong <= rows - wrong
    ? { rows: wrong, what: 'misclassified rows' }
    : { rows: rows - wrong, what: 'correct rows' };
}
