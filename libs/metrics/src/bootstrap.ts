import type { MetricName } from './definitions.ts';
import type { Measure } from './measures.ts';
import { countGroups, resamplesOf, wholeSample, type Stratum } from './resampling.ts';

/** With fewer groups, or rows of the rarer outcome, resamples miss too much to be believed. */
const FEWEST = 10;

/** A metric on the data, and on each resample. */
export interface Drawn extends Pick<Measure, 'amounts' | 'proportion'> {
  name: MetricName;
  score: string | null;
  value: number;
  draws: Float64Array;
  /** The rows of the rarer outcome, or of a proportion. */
  rows: number;
  /** Infinity where rows are independent. */
  groups: number;
  /** Why it has no value, or no draws. */
  reason: string | null;
}

/** @param needsDraws Spares the measures whose draws the caller would not read. */
export function bootstrap(
  measures: Measure[],
  strata: Stratum[],
  resamples: number,
  needsDraws: (measure: Measure) => boolean = () => true,
): Drawn[] {
  const [whole, groups] = [wholeSample(strata), countGroups(strata)];
  const results = measures.map((measure) =>
    measure.compute(whole).map((value, i): Drawn => {
      const reason = doubtOf(measure, value, groups);
      return {
        name: measure.names[i]!,
        score: measure.score ?? null,
        value,
        draws: new Float64Array(reason === null && needsDraws(measure) ? resamples : 0),
        rows: measure.rarer.rows,
        groups,
        amounts: measure.amounts,
        proportion: measure.proportion,
        reason,
      };
    }),
  );
  const wanted = [...measures.keys()].filter((m) => results[m]!.some(({ draws }) => draws.length));
  let resample = 0;
  for (const counts of resamplesOf(strata, wanted.length > 0 ? resamples : 0)) {
    for (const m of wanted) {
      const values = measures[m]!.compute(counts);
      for (const [i, { draws }] of results[m]!.entries()) draws[resample] = values[i]!;
    }
    resample++;
  }
  return results.flat();
}

function doubtOf(measure: Measure, value: number, groups: number): string | null {
  if (Number.isNaN(value)) return measure.undefinedBecause ?? 'Undefined on these rows.';
  if (groups < FEWEST) return `An interval needs ${FEWEST} groups; this has ${groups}.`;
  const { rows, what } = measure.rarer;
  return measure.proportion || rows >= FEWEST
    ? null
    : `An interval needs ${FEWEST} ${what}; this has ${rows}.`;
}
