import { isDeepStrictEqual } from 'node:util';

import {
  badInput,
  depth,
  plural,
  type Curves,
  type Depth,
  type EvaluatedSplit,
  type Task,
} from '@credence/contracts';
import type { Paired } from '@credence/metrics';

import type { Caller } from '../access/caller.ts';
import { disagreementsOf } from '../analysis/analyses.ts';
import type { Disagreements } from '../analysis/samples.ts';
import {
  evidenceOf,
  newest,
  type Measured,
  type MeasuredEvidence,
} from '../evaluations/evidence.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import { alignMetrics, type AlignedRow, type Section } from './align.ts';
import { findCompared, type ComparisonRequest } from './common.ts';
import { pairRows } from './differences.ts';
import { seedGroupsOf, spreadOf, type Spread } from './seeds.ts';
import { differingOptions, type OptionRow } from './settings.ts';

export interface ComparisonEntry extends MeasuredEvidence {
  curves: Curves;
  depths: Depth[];
  /** With the baseline, for which it is null. */
  findDisagreements: (first: number) => Promise<Disagreements> | null;
}

export interface ComparisonRow extends AlignedRow {
  /** One for each entry, and null for the baseline. Only callers who want them pay for them. */
  findDifferences: () => Promise<(Paired | null)[]>;
  /** One for each group of seeds. */
  spreads: Spread[];
}

export interface Comparison {
  /** Null for self-reported rows that are in no dataset. */
  datasetVersionId: string | null;
  task: Task;
  split: EvaluatedSplit;
  rows: number;
  groups: number | null;
  entries: ComparisonEntry[];
  baseline: ComparisonEntry;
  sections: Section<ComparisonRow>[];
  seedGroups: { versions: NamedModelVersion[] }[];
  options: OptionRow[];
  warnings: string[];
}

/** Sets versions side by side, only ever on rows that all of them were measured on. */
export async function compareVersions(
  caller: Caller,
  request: ComparisonRequest,
): Promise<Comparison> {
  const { versions, task, common, baseline } = await findCompared(caller, request);
  if (!common) {
    const wayOut = versions.some(({ selfReported }) => selfReported)
      ? 'Self-reported predictions compare with others on one --dataset, or with the same ids and labels.'
      : 'Add --evaluate to measure them on one dataset version and split.';
    throw badInput(
      `${versions.map(referenceOf).join(', ')} have no evaluation on the same rows${request.dataset ? ` of ${request.dataset}` : ''}. ${wayOut}`,
    );
  }
  const entries = versions.map((version, i): ComparisonEntry => ({
    ...entryOf(version, common[i]!),
    findDisagreements: (first) =>
      i === baseline
        ? null
        : disagreementsOf(caller.registry, entries[i]!, entries[baseline]!, first),
  }));
  const { datasetVersionId, split, rows, groups } = entries[0]!.evaluation;
  const point = entries[0]!.operatingPoint;
  const alike = entries.every((entry) => isDeepStrictEqual(entry.operatingPoint, point));
  const aligned = alignMetrics(entries, task, alike ? point : undefined);
  const seedGroups = seedGroupsOf(entries);
  let paired: ReturnType<typeof pairRows> | undefined;
  const complete = (row: AlignedRow): ComparisonRow => ({
    ...row,
    async findDifferences() {
      paired ??= pairRows(
        caller.registry,
        entries,
        baseline,
        aligned.flatMap((each) => each.rows),
      );
      return (await paired).get(row)!;
    },
    spreads: seedGroups.map((places) => spreadOf(places.map((i) => row.cells[i]!))),
  });
  return {
    datasetVersionId,
    task,
    split,
    rows,
    groups,
    entries,
    baseline: entries[baseline]!,
    sections: aligned.map((section) => ({ ...section, rows: section.rows.map(complete) })),
    seedGroups: seedGroups.map((places) => ({ versions: places.map((i) => versions[i]!) })),
    options: differingOptions(entries),
    warnings: warningsOf(entries, alike),
  };
}

function entryOf(
  version: NamedModelVersion,
  evaluations: Measured[],
): Omit<ComparisonEntry, 'findDisagreements'> {
  // They were checked as they were stored, and checking thousands of points again is slow.
  const drawn = evaluations.map((each) => each.curves as Curves);
  return {
    ...evidenceOf(version, evaluations),
    // Only the run that made the version can have swept.
    depths: depth.array().parse(evaluations[0]!.depths),
    curves: { ...drawn.at(-1)!, histograms: newest(drawn.flatMap(({ histograms }) => histograms)) },
  };
}

function warningsOf(entries: ComparisonEntry[], alike: boolean): string[] {
  const warnings = entries
    .filter(({ evaluation }) => evaluation.fittedRows > 0)
    .map(
      ({ version, evaluation: { fittedRows, rows } }) =>
        `${referenceOf(version)} ${version.sourceSha256 ? 'may have been' : 'was'} fitted on ${fittedRows.toLocaleString('en-US')} of these ${plural(rows, 'row')}, which flatters it.`,
    );
  for (const warning of new Set(entries.flatMap(({ evaluation }) => evaluation.warnings))) {
    const whose = entries.filter(({ evaluation }) => evaluation.warnings.includes(warning));
    warnings.push(`${whose.map(({ version }) => referenceOf(version)).join(', ')}: ${warning}`);
  }
  if (!alike)
    warnings.push(
      'The versions were last evaluated at different false-alarm rates or alphas, so their verdicts and conformal sets or intervals do not compare.',
    );
  return warnings;
}
