import { hash } from 'node:crypto';

import { isShift } from '@credence/contracts';
import { subset, type PredictedSet } from '@credence/data/predicted';
import { drawFamiliar, drawOod, drawShifts, type Drawn } from '@credence/metrics';

import type { Source } from './analysts.ts';
import { judgedOf, openSets, outcomesOf } from './sets.ts';

export interface DrawnSet {
  /** Two sets had the same resamples if these are equal. */
  rows: string;
  drawn: Drawn[];
}

const identityOf = (familiar: PredictedSet, ood?: PredictedSet): string =>
  hash('sha256', JSON.stringify([familiar.keys, familiar.columns.group, ood?.keys]));

/** Each metric on each resample: under null for the evaluated rows, and under its name for an OOD set. */
export async function draws(folder: string, source: Source): Promise<Map<string | null, DrawnSet>> {
  const [familiar, ...unfamiliar] = await openSets(folder, source);
  const sets = new Map<string | null, DrawnSet>();
  sets.set(null, { rows: identityOf(familiar), drawn: drawFamiliar(outcomesOf(familiar, source)) });
  const { true: shifts = [], false: given = [] } = Object.groupBy(
    unfamiliar,
    ({ ood }) => `${isShift(ood!)}` as const,
  );
  for (const set of given) {
    const drawn = drawOod(judgedOf(familiar, source), judgedOf(set, source));
    sets.set(set.ood, { rows: identityOf(familiar, set), drawn });
  }
  if (shifts.length === 0) return sets;

  // Every shift is made from the same few of the evaluated rows, and is measured against those.
  const shifted = new Set(shifts[0]!.keys);
  const unharmed = subset(
    familiar,
    [...familiar.keys.keys()].filter((row) => shifted.has(familiar.keys[row]!)),
  );
  const drawn = drawShifts(
    judgedOf(unharmed, source),
    shifts.map((set) => judgedOf(set, source)),
  );
  const rows = identityOf(unharmed);
  for (const [i, { ood }] of shifts.entries()) sets.set(ood, { rows, drawn: [drawn[i]!] });
  return sets;
}
