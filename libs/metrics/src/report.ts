import type { Curves, Metric } from '@credence/contracts';

import type { Operation } from './calibration.ts';
import { histogram, riskCoverage } from './curves.ts';
import { METRICS } from './definitions.ts';
import type { Result } from './intervals.ts';
import { oodResults } from './ood.ts';
import type { Scores } from './predictions.ts';
import { caughtResult, verdictResults } from './verdicts.ts';

export interface Report {
  metrics: Metric[];
  curves: Curves;
}

/**
 * A task's own results, with what follows in every task from the rows' scores and errors.
 * @param errors Mistakes as bytes, or absolute errors.
 */
export function report(
  own: Result[],
  familiar: Scores,
  errors: Uint8Array | Float64Array,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const scores = Object.entries(familiar);
  const sets = Object.entries(oodSets);
  const losses = Float64Array.from(errors);
  return {
    metrics: [
      ...inDisplayOrder([...own, ...verdictResults(familiar, errors, operation)], null),
      ...sets.flatMap(([ood, set]) => oodMetrics(familiar, ood, set, operation)),
    ],
    curves: {
      riskCoverage: scores.map(([score, values]) => ({ score, ...riskCoverage(values, losses) })),
      histograms: sets.flatMap(([ood, set]) =>
        scores.map(([score, values]) => ({ score, ood, ...histogram(values, set[score]!) })),
      ),
    },
  };
}

export const oodMetrics = (
  familiar: Scores,
  name: string,
  ood: Scores,
  operation: Operation,
): Metric[] => inDisplayOrder([...oodResults(familiar, ood), caughtResult(ood, operation)], name);

const inDisplayOrder = (results: Result[], ood: string | null): Metric[] =>
  Object.keys(METRICS).flatMap((metric) =>
    results
      .filter(({ name }) => name === metric)
      .map(({ name, score, ...estimate }) => ({ name, score, ood, ...estimate })),
  );
