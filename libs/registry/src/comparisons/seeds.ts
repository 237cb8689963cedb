import type { Estimate } from '@credence/contracts';
import { sum, varianceOf } from '@credence/metrics';

import type { MeasuredEvidence } from '../evaluations/evidence.ts';

/** The places of versions that were made alike but for the seed. A seed counts once. */
export function seedGroupsOf(entries: MeasuredEvidence[]): number[][] {
  const recipes = Map.groupBy(entries.keys(), (i) => {
    const { version, manifest } = entries[i]!;
    const { method, options, bases } = manifest;
    return JSON.stringify([
      method,
      options,
      version.datasetVersionId,
      bases.map(({ reference }) => reference),
    ]);
  });
  return Array.from(recipes.values(), (places) => [
    ...new Map(places.map((i) => [entries[i]!.manifest.seed, i])).values(),
  ]).filter(({ length }) => length > 1);
}

export interface Spread {
  /** How many of the versions have a value. */
  seeds: number;
  mean: number | null;
  sd: number | null;
}

export function spreadOf(estimates: Pick<Estimate, 'value'>[]): Spread {
  const values = Float64Array.from(estimates.flatMap(({ value }) => value ?? []));
  const seeds = values.length;
  return {
    seeds,
    mean: seeds > 0 ? sum(values) / seeds : null,
    sd: seeds > 1 ? Math.sqrt((varianceOf(values) * seeds) / (seeds - 1)) : null,
  };
}
