import { seededGenerator } from '@credence/contracts';

import { rank } from './sorting.ts';
import { eachOnce, type Counts } from './summaries.ts';

const SEED = 2027;

/** A block of consecutive rows, which is resampled by itself. */
export interface Stratum {
  rows: number;
  /** A number for each row. Rows that share one are drawn together. */
  groups?: Float64Array | undefined;
}

/** Numbers names in their sorted order, which the order of rows does not change. */
export function groupNumbers(names: readonly (string | null)[]): Float64Array {
  const numbers = new Map(
    [...new Set(names)]
      .toSorted((a, b) => ((a ?? '') < (b ?? '') ? -1 : 1))
      .map((name, i) => [name, i]),
  );
  return Float64Array.from(names, (name) => numbers.get(name)!);
}

/** The fewest groups in a stratum that has any. */
export const countGroups = (strata: Stratum[]): number =>
  Math.min(...strata.map(({ groups }) => (groups ? new Set(groups).size : Infinity)));

export const wholeSample = (strata: Stratum[]): Counts =>
  eachOnce(strata.reduce((total, { rows }) => total + rows, 0));

/** Equal strata always get the same resamples, which is what pairs two versions. Each overwrites the last. */
export function* resamplesOf(strata: Stratum[], resamples: number): Generator<Counts> {
  const counts = wholeSample(strata);
  const random = seededGenerator(SEED);
  const draw = (into: Int32Array): void => {
    const scale = into.length / 2 ** 32;
    into.fill(0);
    for (let n = 0; n < into.length; n++) into[Math.floor((random.next() >>> 0) * scale)]!++;
  };
  let end = 0;
  const blocks = strata.map(({ rows, groups }) => ({
    own: counts.subarray(end, (end += rows)),
    ranking: groups && rank(groups),
  }));
  for (let i = 0; i < resamples; i++) {
    counts.total = 0;
    for (const { own, ranking } of blocks) {
      if (ranking) {
        const byGroup = new Int32Array(ranking.groups);
        draw(byGroup);
        for (let row = 0; row < own.length; row++)
          counts.total += own[row] = byGroup[ranking.groupOf[row]!]!;
      } else {
        draw(own);
        counts.total += own.length;
      }
    }
    yield counts;
  }
}

/** 1,000, or as few as 200 when each resample has very many values to visit. */
export const resamplesFor = (values: number): number =>
  Math.max(200, Math.min(1000, Math.floor(1e8 / values)));
