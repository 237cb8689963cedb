import {
  badInput,
  LIMITS,
  pastLimit,
  type Estimate,
  type Metric,
  type StoredTable,
} from '@credence/contracts';
import { subset, type PredictedSet } from '@credence/data/predicted';
import { classResults, lossesOf, measurePart, shareOf, type ClassResult } from '@credence/metrics';

import type { Source } from './analysts.ts';
import { judgedOf, openSets, outcomesOf } from './sets.ts';

export interface NamedClassResult extends Omit<ClassResult, 'mistakenFor'> {
  name: string;
  mistakenFor: string | null;
}

export async function classes(folder: string, source: Source): Promise<NamedClassResult[]> {
  const outcomes = outcomesOf((await openSets(folder, source))[0], source);
  if (outcomes.task !== 'classification') return [];
  return classResults(outcomes).map((result, c) => ({
    ...result,
    name: source.classes[c]!,
    mistakenFor: source.classes[result.mistakenFor ?? -1] ?? null,
  }));
}

export interface GroupedSource extends Source {
  /** In place of the rows' own groups. */
  by: { table: StoredTable; column: string } | null;
}

interface Part {
  name: string | null;
  rows: number;
}

/** The rows of each group, in the order of their names. Empty if there are no groups. */
async function partsOf(
  folder: string,
  familiar: PredictedSet,
  { by }: GroupedSource,
): Promise<[name: string | null, rows: PredictedSet][]> {
  const own = familiar.columns.group as (string | null)[] | undefined;
  const names = by
    ? await (await import('./tables.ts')).valuesOf(folder, by.table, by.column, familiar.keys)
    : (own ?? []);
  const parts = Map.groupBy(names.keys(), (row) => names[row]!);
  if (parts.size > LIMITS.groups)
    throw badInput(
      `${pastLimit('The number of groups', LIMITS.groups, 'groups').message} Name a column with fewer values, with --by.`,
    );
  return [...parts]
    .toSorted(
      ([a], [b]) =>
        Number(a) - Number(b) || (a ?? '').localeCompare(b ?? '', 'en', { numeric: true }),
    )
    .map(([name, rows]) => {
      const part = subset(familiar, rows);
      // Within one group, its rows are all that there is to draw from.
      if (new Set(part.columns.group as string[]).size === 1) delete part.columns.group;
      return [name, part];
    });
}

export interface GroupResult extends Part {
  metrics: Metric[];
}

export async function groups(
  folder: string,
  source: GroupedSource & { metrics: string[] },
): Promise<GroupResult[]> {
  const [familiar] = await openSets(folder, source);
  return (await partsOf(folder, familiar, source)).map(([name, part]) => ({
    name,
    rows: part.keys.length,
    metrics: measurePart(outcomesOf(part, source), source.metrics),
  }));
}

/** What a threshold does to some rows. */
export interface Effect extends Part {
  accepted: Estimate;
  /** Among those accepted. Null for an OOD set, which has no labels. */
  error: Estimate | null;
}

export interface Effects {
  overall: Effect;
  groups: Effect[];
  oodSets: Effect[];
}

export async function effects(
  folder: string,
  source: GroupedSource & { threshold: number },
): Promise<Effects> {
  const [familiar, ...unfamiliar] = await openSets(folder, source);
  const effectOn = (name: string | null, set: PredictedSet): Effect => {
    const judged = judgedOf(set, source);
    const sample = { rows: set.keys.length, groups: judged.groups };
    const test = (row: number): boolean =>
      judged.scores[source.errorScore]![row]! <= source.threshold;
    const wrong = set.ood === null ? lossesOf(outcomesOf(set, source)) : null;
    return {
      name,
      rows: sample.rows,
      accepted: shareOf(sample, test),
      error:
        wrong &&
        shareOf(sample, (row) => wrong[row] === 1, { test, otherwise: 'No row is accepted.' }),
    };
  };
  const tooMany = !source.by && new Set(familiar.columns.group as string[]).size > LIMITS.groups;
  const parts = tooMany ? [] : await partsOf(folder, familiar, source);
  return {
    overall: effectOn(null, familiar),
    groups: parts.map(([name, part]) => effectOn(name, part)),
    oodSets: unfamiliar.map((set) => effectOn(set.ood, set)),
  };
}
