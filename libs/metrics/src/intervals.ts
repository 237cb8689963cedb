import type { Estimate } from '@credence/contracts';

import { bootstrap, type Drawn } from './bootstrap.ts';
import type { MetricName } from './definitions.ts';
import type { Measure } from './measures.ts';
import type { Stratum } from './resampling.ts';
import { quantile, varianceOf } from './summaries.ts';

/** The 97.5th percentile of the normal distribution. */
export const Z = 1.959_963_984_540_054;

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
export function wilson(value: number, trials: number, z = Z): Estimate {
  const successes = value * trials;
  const centre = (successes + z ** 2 / 2) / (trials + z ** 2);
  const half = (z * Math.sqrt(successes * (1 - value) + z ** 2 / 4)) / (trials + z ** 2);
  return {
    value,
    low: value === 0 ? 0 : centre - half,
    high: value === 1 ? 1 : centre + half,
    reason: null,
  };
}

/** Each measure's values with their intervals, all from the same seeded resamples. */
export function estimate(measures: Measure[], strata: Stratum[], resamples: number): Result[] {
  const grouped = strata.some(({ groups }) => groups);
  return bootstrap(measures, strata, resamples, ({ proportion }) => grouped || !proportion).map(
    (drawn) => ({ name: drawn.name, score: drawn.score, ...intervalOf(drawn) }),
  );
}

/** How many independent rows a proportion is worth. Rows of one group tend to fare alike. */
export function effectiveRows({ value, draws, rows, groups }: Drawn): number {
  if (groups === Infinity) return rows;
  const variance = varianceOf(draws.filter(Number.isFinite));
  return Math.min(rows, variance > 0 ? (value * (1 - value)) / variance : groups);
}

function intervalOf(drawn: Drawn): Estimate {
  const { value, draws, reason } = drawn;
  if (reason !== null) return { ...noValue(reason), value: Number.isNaN(value) ? null : value };
  if (drawn.proportion) return wilson(value, effectiveRows(drawn));
  const sorted = draws.filter(Number.isFinite).toSorted();
  const [low, high] = [quantile(sorted, 0.025), quantile(sorted, 0.975)];
  // Resamples of a perfect separation are all perfect, which says nothing of unseen rows.
  if (!drawn.amounts && low === high && (value === 0 || value === 1))
    return wilson(value, effectiveRows(drawn));
  return { value, low, high, reason: null };
}
