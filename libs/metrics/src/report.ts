import type { Curves, Metric } from '@credence/contracts';

import type { Operation } from './calibration.ts';
import { histogram, riskCoverage } from './curves.ts';
import { METRICS } from './definitions.ts';
import { estimate, type Result } from './intervals.ts';
import type { Measure } from './measures.ts';
import { oodMeasures, rowsIn } from './ood.ts';
import { mapScores, type Scored, type Scores } from './predictions.ts';
import { resamplesFor } from './resampling.ts';
import { caughtMeasure, verdictMeasures, verdictsOf, whyNoVerdicts } from './verdicts.ts';

export interface Report {
  metrics: Metric[];
  curves: Curves;
}

interface Familiar extends Scored {
  /** Mistakes as bytes, or absolute errors. */
  errors: Uint8Array | Float64Array;
  /** About how many values a resample visits. */
  work: number;
}

/** A task's own measures, with what follows in every task from the rows' scores and errors. */
export function report(
  own: Measure[],
  familiar: Familiar,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const { errors, groups, work } = familiar;
  const scores = Object.entries(familiar.scores);
  const sets = Object.entries(oodSets);
  const losses = Float64Array.from(errors);
  const verdicts = verdictsOf(familiar.scores, operation) ?? whyNoVerdicts(operation);
  const results = estimate(
    [...own, ...verdictMeasures(verdicts, errors, operation.oodScore)],
    [{ rows: errors.length, groups }],
    resamplesFor(work),
  );
  return {
    metrics: [
      ...inDisplayOrder(results, null),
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

/** Resamples then do not depend on the order of the rows. */
const sorted = (scores: Scores): Scores => mapScores(scores, (values) => values.toSorted());

export function oodMetrics(
  { scores, groups }: Scored,
  name: string,
  ood: Scores,
  operation: Operation,
): Metric[] {
  const [inside, outside] = [rowsIn(scores), rowsIn(ood)];
  const measures = oodMeasures(groups ? scores : sorted(scores), sorted(ood));
  const ranked = estimate(
    measures,
    [{ rows: inside, groups }, { rows: outside }],
    resamplesFor((inside + outside) * measures.length),
  );
  const verdicts = verdictsOf(ood, operation) ?? whyNoVerdicts(operation);
  const caught = estimate([caughtMeasure(verdicts, operation.oodScore)], [{ rows: outside }], 0);
  return inDisplayOrder([...ranked, ...caught], name);
}

export const inDisplayOrder = (results: Result[], ood: string | null): Metric[] =>
  Object.keys(METRICS).flatMap((metric) =>
    results
      .filter(({ name }) => name === metric)
      .map(({ name, score, ...interval }) => ({ name, score, ood, ...interval })),
  );
