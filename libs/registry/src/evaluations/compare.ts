import { isDeepStrictEqual } from 'node:util';

import {
  badInput,
  curves,
  depth,
  formatReference,
  LIMITS,
  manifest,
  operatingPoint,
  plural,
  type Curves,
  type Depth,
  type EvaluatedSplit,
  type Metric,
  type OperatingPoint,
  type Task,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { getDatasetVersion } from '../datasets/versions.ts';
import type { Evaluation } from '../generated/client.ts';
import { getModelVersion, type NamedModelVersion } from '../models/versions.ts';
import { alignMetrics, type ComparisonSection } from './align.ts';

export interface ComparisonRequest {
  project: string;
  versions: string[];
  dataset?: string | null | undefined;
  split?: EvaluatedSplit | null | undefined;
}

export interface ComparisonEntry {
  version: NamedModelVersion;
  errorScore: string;
  oodScore: string;
  explanations: string[];
  /** The newest evaluation on these rows, whose rates the metrics are at. */
  evaluation: Evaluation;
  operatingPoint: OperatingPoint;
  fittedRows: number;
  metrics: Metric[];
  curves: Curves;
  depths: Depth[];
}

export interface Comparison {
  datasetVersionId: string;
  task: Task;
  split: EvaluatedSplit;
  rows: number;
  entries: ComparisonEntry[];
  sections: ComparisonSection[];
  warnings: string[];
}

type Measured = Evaluation & { metrics: Metric[] };

/** Sets versions side by side, only ever on rows that all of them were measured on. */
export async function compareVersions(
  caller: Caller,
  request: ComparisonRequest,
): Promise<Comparison> {
  const { project } = request;
  authorize(caller, project, 'read');
  if (request.versions.length === 0 || request.versions.length > LIMITS.comparedVersions) {
    throw badInput(`Compare from 1 to ${LIMITS.comparedVersions} versions at a time.`);
  }
  const named = await Promise.all(
    request.versions.map((each) => getModelVersion(caller, project, each)),
  );
  const versions = [...new Map(named.map((version) => [version.id, version])).values()];
  const task = commonTask(versions);
  const dataset = request.dataset
    ? await getDatasetVersion(caller, project, request.dataset)
    : undefined;
  const evaluations = await caller.registry.db.evaluation.findMany({
    where: {
      modelVersionId: { in: versions.map(({ id }) => id) },
      datasetVersionId: dataset?.id,
      split: request.split ?? undefined,
    },
    include: { metrics: { orderBy: { position: 'asc' } } },
    orderBy: { createdAt: 'asc' },
  });

  const byVersion = chooseCommon(evaluations, versions);
  if (!byVersion) {
    throw badInput(
      `${versions.map(referenceOf).join(', ')} have no evaluation on the same rows${dataset ? ` of ${request.dataset}` : ''}. Run "credence evaluate VERSION DATASET" for each, on one dataset version and split.`,
    );
  }
  const entries = versions.map((version) => merge(version, byVersion.get(version.id)!));
  const { datasetVersionId, split, rows } = byVersion.get(versions[0]!.id)![0]!;
  const warnings = entries
    .filter(({ fittedRows }) => fittedRows > 0)
    .map(
      ({ version, fittedRows }) =>
        `${referenceOf(version)} ${version.sourceSha256 ? 'may have been' : 'was'} fitted on ${fittedRows.toLocaleString('en-US')} of these ${plural(rows, 'row')}, which flatters it.`,
    );
  for (const warning of new Set(entries.flatMap(({ evaluation }) => evaluation.warnings))) {
    const whose = entries.filter(({ evaluation }) => evaluation.warnings.includes(warning));
    warnings.push(`${whose.map(({ version }) => referenceOf(version)).join(', ')}: ${warning}`);
  }
  const point = entries[0]!.operatingPoint;
  const alike = entries.every((entry) => isDeepStrictEqual(entry.operatingPoint, point));
  if (!alike)
    warnings.push(
      'The versions were last evaluated at different false-alarm rates or alphas, so their verdicts and conformal sets or intervals do not compare.',
    );
  return {
    datasetVersionId,
    task,
    split,
    rows,
    entries,
    sections: alignMetrics(entries, task, alike ? point : undefined),
    warnings,
  };
}

const referenceOf = ({ model, number }: NamedModelVersion): string =>
  formatReference(model.name, number);

function commonTask(versions: NamedModelVersion[]): Task {
  const byTask = Map.groupBy(versions, (version) => manifest.parse(version.manifest).task);
  if (byTask.size === 1) return [...byTask.keys()][0]!;
  const kinds = Array.from(byTask, ([task, [first]]) => `${referenceOf(first!)} does ${task}`);
  throw badInput(`${kinds.join(', and ')}. Only versions of one task can be compared.`);
}

/** Of the sets of rows that every version has been measured on, the oldest, preferring unseen rows. */
function chooseCommon(
  evaluations: Measured[],
  versions: NamedModelVersion[],
): Map<string, Measured[]> | undefined {
  const common = [
    ...Map.groupBy(evaluations, (each) => `${each.datasetVersionId} ${each.split}`).values(),
  ].filter(
    (group) => new Set(group.map(({ modelVersionId }) => modelVersionId)).size === versions.length,
  );
  const chosen =
    common.find((group) => group.every(({ fittedRows }) => fittedRows === 0)) ?? common[0];
  return chosen && Map.groupBy(chosen, ({ modelVersionId }) => modelVersionId);
}

/** A version's evaluations on the same rows differ only in their OOD sets and rates, so they are joined. */
function merge(version: NamedModelVersion, evaluations: Measured[]): ComparisonEntry {
  const { errorScore, oodScore, explanations } = manifest.parse(version.manifest);
  const evaluation = evaluations.at(-1)!;
  // What an OOD set's verdicts were at another rate says nothing of this one.
  const current = evaluations.flatMap(({ metrics, operatingPoint: point }) =>
    metrics.filter(
      ({ name }) => name !== 'ood_caught' || isDeepStrictEqual(point, evaluation.operatingPoint),
    ),
  );
  const drawn = evaluations.map((each) => curves.parse(each.curves));
  return {
    version,
    errorScore,
    oodScore,
    explanations,
    evaluation,
    operatingPoint: operatingPoint.parse(evaluation.operatingPoint),
    fittedRows: evaluations[0]!.fittedRows,
    metrics: newest(current),
    // Only the run that made the version can have swept.
    depths: depth.array().parse(evaluations[0]!.depths),
    curves: { ...drawn.at(-1)!, histograms: newest(drawn.flatMap(({ histograms }) => histograms)) },
  };
}

const newest = <T extends { name?: string; score: string | null; ood: string | null }>(
  items: T[],
): T[] => [
  ...new Map(items.map((item) => [`${item.name} ${item.score} ${item.ood}`, item])).values(),
];
