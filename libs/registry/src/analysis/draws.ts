import { hash } from 'node:crypto';

import type { PredictedSet } from '@credence/data/tables';
import { drawFamiliar, drawOod, type Drawn } from '@credence/metrics';

import type { Source } from './analysts.ts';
import { counterpartOf, judgedOf, openSets, outcomesOf, type Desk } from './desk.ts';

export interface DrawnSet {
  /** Two sets had the same resamples if these are equal. */
  rows: string;
  drawn: Drawn[];
}

const identityOf = (familiar: PredictedSet, ood?: PredictedSet): string =>
  hash('sha256', JSON.stringify([familiar.keys, familiar.columns.group, ood?.keys]));

/** Each metric on each resample: under null for the evaluated rows, and under its name for an OOD set. */
export async function draws(desk: Desk, source: Source): Promise<Map<string | null, DrawnSet>> {
  const [familiar, ...unfamiliar] = await openSets(desk, source);
  const sets = new Map<string | null, DrawnSet>();
  sets.set(null, { rows: identityOf(familiar), drawn: drawFamiliar(outcomesOf(familiar, source)) });
  for (const set of unfamiliar) {
    const inside = counterpartOf(familiar, set);
    const drawn = drawOod(judgedOf(inside, source), judgedOf(set, source));
    sets.set(set.ood, { rows: identityOf(inside, set), drawn });
  }
  return sets;
}
