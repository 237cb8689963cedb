import { badInput } from '@credence/contracts';

import { storedTableById } from '../datasets/versions.ts';
import { definitionOf } from '../evaluations/definitions.ts';
import type { Evidence } from '../evaluations/evidence.ts';
import type { Evaluation } from '../generated/client.ts';
import { checkPageSize } from '../paging.ts';
import type { Registry } from '../registry.ts';
import { sourceOf, tableSourceOf, type Source } from './analysts.ts';
import type { GroupedSource, GroupResult, NamedClassResult } from './breakdowns.ts';
import type { AnalysedCurves } from './curves.ts';
import type { Point, PointSet } from './points.ts';
import type { Disagreements, Sample } from './samples.ts';

// What follows from stored predictions when it is asked for. The caller has already been given the evidence.

const USUAL_METRICS = ['accuracy', 'psnr', 'rmse', 'nll', 'coverage', 'false_alarm_rate'];

const latest = ({ manifest, evaluations }: Evidence): Source =>
  sourceOf(manifest, evaluations.at(-1)!);

/** Each may hold an OOD set that the others lack. The newest is last. */
export const distinctFiles = ({ evaluations }: Evidence): Evaluation[] =>
  evaluations.filter(
    (each, i) => evaluations.findLastIndex(({ sha256 }) => sha256 === each.sha256) === i,
  );

export async function curvesOf(
  { analysts }: Registry,
  evidence: Evidence,
): Promise<AnalysedCurves> {
  const each = await Promise.all(
    distinctFiles(evidence).map((evaluation) =>
      analysts.run('curves', sourceOf(evidence.manifest, evaluation)),
    ),
  );
  const all = each.flatMap(({ detection }) => detection);
  const detection = new Map(all.map((curve) => [JSON.stringify([curve.class, curve.ood]), curve]));
  const acceptance = each.at(-1)!.acceptance.map((last, i) => {
    const sets = each.flatMap((drawn) => drawn.acceptance[i]!.oodSets);
    return { ...last, oodSets: [...new Map(sets.map((set) => [set.name, set])).values()] };
  });
  return { ...each.at(-1)!, acceptance, detection: [...detection.values()] };
}

/** Too large to keep, so they are read each time. */
export async function pointsOf({ analysts }: Registry, evidence: Evidence): Promise<PointSet[]> {
  const each = await Promise.all(
    distinctFiles(evidence).map((evaluation) =>
      analysts.runAfresh('points', sourceOf(evidence.manifest, evaluation)),
    ),
  );
  return [...new Map(each.flat().map((set) => [set.ood, set])).values()];
}

export async function describePoints(
  { analysts }: Registry,
  evidence: Evidence,
  ood: string | null,
  positions: number[],
): Promise<Point[]> {
  checkPageSize(positions.length);
  for (const evaluation of distinctFiles(evidence).toReversed()) {
    const found = await analysts.run('pointsAt', {
      ...sourceOf(evidence.manifest, evaluation),
      ood,
      positions,
    });
    if (found.length > 0) return found;
  }
  return [];
}

export const classResults = (
  { analysts }: Registry,
  evidence: Evidence,
): Promise<NamedClassResult[]> => analysts.run('classes', latest(evidence));

export async function groupedSourceOf(
  { db }: Registry,
  { manifest }: Evidence,
  evaluation: Evaluation,
  column: string | null | undefined,
): Promise<GroupedSource> {
  const source = sourceOf(manifest, evaluation);
  if (!column) return { ...source, by: null };
  if (evaluation.datasetVersionId === null)
    throw badInput('These rows are in no dataset, so they have no columns to group by.');
  const { objects, table } = tableSourceOf(await storedTableById(db, evaluation.datasetVersionId));
  return { ...source, objects: [...source.objects, ...objects], by: { table, column } };
}

export async function groupResults(
  registry: Registry,
  evidence: Evidence,
  request: { by?: string | null | undefined; metrics?: string[] | null | undefined },
): Promise<GroupResult[]> {
  const metrics = request.metrics ?? USUAL_METRICS;
  metrics.forEach(definitionOf);
  const source = await groupedSourceOf(
    registry,
    evidence,
    evidence.evaluations.at(-1)!,
    request.by,
  );
  return registry.analysts.run('groups', { ...source, metrics });
}

export const confidentMistakes = (
  { analysts }: Registry,
  evidence: Evidence,
  first: number,
): Promise<Sample[]> =>
  analysts.run('mistakes', { ...latest(evidence), first: checkPageSize(first) });

/** Of two versions on the same rows. */
export function disagreementsOf(
  { analysts }: Registry,
  own: Evidence,
  theirs: Evidence,
  first: number,
): Promise<Disagreements> {
  const [version, baseline] = [latest(own), latest(theirs)];
  const objects = [version.file, baseline.file];
  return analysts.run('disagreements', { objects, version, baseline, first: checkPageSize(first) });
}
