import type { ComparisonTableFragment, EvaluatedSplit, OverviewQuery } from '@credence/client';

import { useAddress } from '../shell/address.ts';

export type Overview = OverviewQuery['comparison'];
export type Difference =
  ComparisonTableFragment['sections'][number]['rows'][number]['differences'][number];

export interface Compared {
  project: string;
  versions: string[];
  baseline?: string | null;
  dataset: string | null;
  split: EvaluatedSplit | null;
}

/** The rows that the URL asks about. */
export function useRows(): Pick<Compared, 'project' | 'dataset' | 'split'> {
  const { project, query } = useAddress();
  const split = (['test', 'all'] as const).find((each) => each === query.get('split')) ?? null;
  return { project, dataset: query.get('dataset'), split };
}

export const referencesOf = (entries: { version: { reference: string } }[]): string[] =>
  entries.map(({ version }) => version.reference);

/** A metric's difference from the baseline for each version, once those have come. */
export const differencesOf = (
  table: ComparisonTableFragment | undefined,
  section: string,
  metric: string,
): Difference[] | undefined =>
  table?.sections.find(({ title }) => title === section)?.rows.find(({ name }) => name === metric)
    ?.differences;
