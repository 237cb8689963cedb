import { seededGenerator, type Estimate } from '@credence/contracts';

import type { MetricName } from './definitions.ts';
import { eachOnce, mean, quantile, type Counts } from './summaries.ts';

/** The 97.5th percentile of the normal distribution. */
const Z = 1.959_963_984_540_054;
/** With fewer rows of the rarer outcome, resamples miss it too often to be believed. */
const FEWEST_ROWS = 10;
const SEED = 2027;

export interface Result extends Estimate {
  name: MetricName;
  score: string | null;
}

export const noValue = (reason: string): Estimate => ({
  value: null,
  low: null,
  high: null,
  reason,
});

/** A proportion with Wilson's interval, which holds even when every row succeeds. */
export function wilson(successes: number, trials: number): Estimate {
  const value = successes / trials;
  const centre = (successes + Z ** 2 / 2) / (trials + Z ** 2);
  const half = (Z * Math.sqrt(successes * (1 - value) + Z ** 2 / 4)) / (trials + Z ** 2);
  return {
    value,
    low: successes === 0 ? 0 : centre - half,
    high: successes === trials ? 1 : centre + half,
    reason: null,
  };
}

/** Metrics that share a pass over the rows. */
export interface Measure {
  names: MetricName[];
  score?: string;
  /** A value for each name, or NaN. */
  compute(counts: Counts): number[];
  /** What a NaN means. */
  undefinedBecause?: string;
  /** The rarer outcome, which decides whether an interval can be trusted. */
  rarer: { rows: number; what: string };
  /** Whether its values are amounts, for which 0 and 1 are not the ends of a proportion. */
  amounts?: boolean;
}

/**
 * Each measure's values with percentile intervals, all from the same seeded resamples.
 * @param strata The sizes of consecutive blocks of rows, each resampled by itself.
 */
export function bootstrap(measures: Measure[], strata: number[], resamples: number): Result[] {
  const counts = eachOnce(strata.reduce((a, b) => a + b, 0));
  const values = measures.map((measure) => measure.compute(counts));
  const trusted = measures.filter(({ rarer }) => rarer.rows >= FEWEST_ROWS);
  const draws = new Map(trusted.map((measure) => [measure, [] as number[][]]));

  const random = seededGenerator(SEED);
  for (let i = 0; i < resamples && trusted.length > 0; i++) {
    counts.fill(0);
    let start = 0;
    for (const size of strata) {
      const scale = size / 2 ** 32;
      for (let n = 0; n < size; n++) counts[start + Math.floor((random.next() >>> 0) * scale)]!++;
      start += size;
    }
    for (const [measure, drawn] of draws) drawn.push(measure.compute(counts));
  }

  return measures.flatMap((measure, m) =>
    measure.names.map((name, i) => {
      const drawn = draws.get(measure)?.map((draw) => draw[i]!);
      return { name, score: measure.score ?? null, ...estimate(measure, values[m]![i]!, drawn) };
    }),
  );
}

function estimate(measure: Measure, value: number, drawn: number[] | undefined): Estimate {
  if (Number.isNaN(value)) return noValue(measure.undefinedBecause ?? 'Undefined on these rows.');
  if (!drawn) {
    const { rows, what } = measure.rarer;
    const reason = `An interval needs ${FEWEST_ROWS} ${what}; this has ${rows}.`;
    return { value, low: null, high: null, reason };
  }
  const sorted = Float64Array.from(drawn.filter(Number.isFinite)).toSorted();
  const [low, high] = [quantile(sorted, 0.025), quantile(sorted, 0.975)];
  // Resamples of a perfect separation are all perfect, which says nothing of unseen rows.
  if (!measure.amounts && low === high && (value === 0 || value === 1))
    return wilson(value * measure.rarer.rows, measure.rarer.rows);
  return { value, low, high, reason: null };
}

/** 1,000, or as few as 200 when each resample has very many values to visit. */
export const resamplesFor = (values: number): number =>
  Math.max(200, Math.min(1000, Math.floor(5e7 / values)));

/** The mean of at least one amount, with its interval. */
export function meanOf(name: MetricName, values: Float64Array, what: string): Result {
  const sorted = values.toSorted();
  const measure: Measure = {
    names: [name],
    compute: (counts) => [mean(sorted, counts)],
    rarer: { rows: values.length, what },
    amounts: true,
  };
  return bootstrap([measure], [values.length], resamplesFor(10 * values.length))[0]!;
}

export function rarerOutcome(wrong: number, rows: number): Measure['rarer'] {
  return wrong <= rows - wrong
    ? { rows: wrong, what: 'misclassified rows' }
    : { rows: rows - wrong, what: 'correct rows' };
}
