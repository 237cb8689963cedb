import { badInput, LIMITS, manifest, type EvaluatedSplit, type Task } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { getDatasetVersion } from '../datasets/versions.ts';
import { findMeasured, type Measured } from '../evaluations/evidence.ts';
import { getModelVersion, referenceOf, type NamedModelVersion } from '../models/versions.ts';

export interface ComparisonRequest {
  project: string;
  versions: string[];
  /** By default the first version. It is added if it is not among them. */
  baseline?: string | null | undefined;
  dataset?: string | null | undefined;
  split?: EvaluatedSplit | null | undefined;
}

export interface Compared {
  versions: NamedModelVersion[];
  /** Its place among them. */
  baseline: number;
  task: Task;
  /** Each version's evaluations on the rows that all share, if there are any. */
  common: Measured[][] | undefined;
}

export async function findCompared(caller: Caller, request: ComparisonRequest): Promise<Compared> {
  const { project } = request;
  authorize(caller, project, 'read');
  if (request.versions.length === 0 || request.versions.length > LIMITS.comparedVersions)
    throw badInput(`Compare from 1 to ${LIMITS.comparedVersions} versions at a time.`);
  const named = await Promise.all(
    [...request.versions, request.baseline ?? []]
      .flat()
      .map((each) => getModelVersion(caller, project, each)),
  );
  const versions = [...new Map(named.map((version) => [version.id, version])).values()];
  const task = commonTask(versions);
  const dataset = request.dataset
    ? await getDatasetVersion(caller, project, request.dataset)
    : undefined;
  const evaluations = await findMeasured(caller.registry.db, {
    modelVersionId: { in: versions.map(({ id }) => id) },
    datasetVersionId: dataset?.id,
    split: request.split ?? undefined,
  });
  const baseline = request.baseline ? versions.findIndex(({ id }) => id === named.at(-1)!.id) : 0;
  return { versions, baseline, task, common: chooseCommon(evaluations, versions) };
}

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
): Measured[][] | undefined {
  const byRows = Map.groupBy(
    evaluations,
    (each) => `${each.datasetVersionId ?? each.rowsSha256} ${each.split}`,
  );
  const common = [...byRows.values()].filter(
    (group) => new Set(group.map(({ modelVersionId }) => modelVersionId)).size === versions.length,
  );
  const chosen =
    common.find((group) => group.every(({ fittedRows }) => fittedRows === 0)) ?? common[0];
  return (
    chosen && versions.map(({ id }) => chosen.filter(({ modelVersionId }) => modelVersionId === id))
  );
}
