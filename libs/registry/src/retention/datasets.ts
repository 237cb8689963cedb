import { conflict } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import { hashesOf } from '../datasets/register.ts';
import {
  datasetReferenceOf,
  getDatasetVersion,
  type NamedDatasetVersion,
} from '../datasets/versions.ts';
import type { DatasetVersion } from '../generated/client.ts';
import { referenceOf } from '../models/versions.ts';
import { requireNumber } from '../references.ts';
import { UNFINISHED } from '../runs/runs.ts';
import { release } from './reclaim.ts';
import { deleteEvaluations } from './versions.ts';

async function checkUnneeded(
  { tx }: Change,
  dataset: NamedDatasetVersion,
  verb: string,
): Promise<void> {
  const { id } = dataset;
  const reads = { OR: [{ datasetVersionId: id }, { oodSets: { some: { id } } }] };
  const include = { model: true };
  const trained = await tx.modelVersion.findFirst({ where: { datasetVersionId: id }, include });
  const holder = await tx.modelVersion.findFirst({
    where: { moves: { some: {} }, evaluations: { some: { run: reads } } },
    include,
  });
  const policy = await tx.policy.findFirst({ where: { datasets: { some: { id } } } });
  const run = await tx.run.findFirst({ where: { status: UNFINISHED, ...reads } });
  const reason =
    (trained && `${referenceOf(trained)} descends from it`) ??
    (holder && `it is evidence for ${referenceOf(holder)}, which an alias holds or held`) ??
    (policy && `a policy of ${policy.model}@${policy.alias} pins or pinned it`) ??
    (run && `run ${run.id} is using it`);
  if (reason) throw conflict(`${datasetReferenceOf(dataset)} cannot be ${verb}: ${reason}.`);
}

export async function archiveDatasetVersion(
  caller: Caller,
  {
    project,
    version: reference,
    archived,
  }: { project: string; version: string; archived: boolean },
): Promise<DatasetVersion> {
  const projectId = authorize(caller, project, 'write');
  const dataset = await getDatasetVersion(caller, project, requireNumber(reference));
  return changeAs(caller, projectId, async (it) => {
    if (archived) await checkUnneeded(it, dataset, 'archived');
    await it.record(
      `datasetVersion.${archived ? 'archive' : 'restore'}`,
      datasetReferenceOf(dataset),
    );
    return it.tx.datasetVersion.update({
      where: { id: dataset.id },
      data: { archivedAt: archived ? new Date() : null },
    });
  });
}

/** The evaluations on its rows go with it. */
export async function deleteDatasetVersion(
  caller: Caller,
  project: string,
  reference: string,
): Promise<string> {
  const projectId = authorize(caller, project, 'administer');
  const dataset = await getDatasetVersion(caller, project, requireNumber(reference));
  const { id, sha256 } = dataset;
  const name = datasetReferenceOf(dataset);
  return changeAs(caller, projectId, async (it) => {
    const { tx } = it;
    await checkUnneeded(it, dataset, 'deleted');
    const evaluations = await deleteEvaluations(it, { datasetVersionId: id });
    await tx.run.updateMany({ where: { datasetVersionId: id }, data: { datasetVersionId: null } });
    await tx.datasetVersion.updateMany({ where: { heldOutId: id }, data: { heldOutId: null } });
    if ((await tx.datasetVersion.deleteMany({ where: { id } })).count === 0)
      throw conflict(`${name} has already been deleted.`);
    await release(it, hashesOf(dataset));
    await it.record('datasetVersion.delete', name, { sha256, evaluations });
    return name;
  });
}
