import { conflict } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { ModelVersion } from '../generated/client.ts';
import { getModelVersion, referenceOf, type NamedModelVersion } from '../models/versions.ts';
import { requireNumber } from '../references.ts';
import { UNFINISHED } from '../runs/runs.ts';
import { release } from './reclaim.ts';

/** Refuses a version that the record, or work in progress, depends on. */
async function checkUnneeded(
  { tx }: Change,
  version: NamedModelVersion,
  verb: string,
): Promise<void> {
  const { id } = version;
  const move = await tx.aliasMove.findFirst({ where: { versionId: id } });
  const derived = await tx.modelVersion.findFirst({
    where: { baseId: id },
    include: { model: true },
  });
  const promotion = await tx.promotion.findFirst({ where: { versionId: id, status: 'PENDING' } });
  const run = await tx.run.findFirst({
    where: { status: UNFINISHED, OR: [{ modelVersionId: id }, { baseId: id }] },
  });
  const reason =
    (move && `the alias ${move.alias} holds or held it`) ??
    (derived && `${referenceOf(derived)} descends from it`) ??
    (promotion && `promotion ${promotion.number} awaits approval`) ??
    (run && `run ${run.id} is using it`);
  if (reason) throw conflict(`${referenceOf(version)} cannot be ${verb}: ${reason}.`);
}

/** An archived version is left out of lists, and takes no new part in anything until it is restored. */
export async function archiveModelVersion(
  caller: Caller,
  {
    project,
    version: reference,
    archived,
  }: { project: string; version: string; archived: boolean },
): Promise<ModelVersion> {
  const projectId = authorize(caller, project, 'write');
  const version = await getModelVersion(caller, project, requireNumber(reference));
  return changeAs(caller, projectId, async (it) => {
    if (archived) await checkUnneeded(it, version, 'archived');
    await it.record(`modelVersion.${archived ? 'archive' : 'restore'}`, referenceOf(version));
    return it.tx.modelVersion.update({
      where: { id: version.id },
      data: { archivedAt: archived ? new Date() : null },
    });
  });
}

/** Its evaluations and comments go with it. Its runs and promotions stay, and its number is never used again. */
export async function deleteModelVersion(
  caller: Caller,
  project: string,
  reference: string,
): Promise<string> {
  const projectId = authorize(caller, project, 'administer');
  const version = await getModelVersion(caller, project, requireNumber(reference));
  const { id, sha256, sourceSha256 } = version;
  return changeAs(caller, projectId, async (it) => {
    const { tx } = it;
    await checkUnneeded(it, version, 'deleted');
    await deleteEvaluations(it, { modelVersionId: id });
    await tx.run.updateMany({ where: { modelVersionId: id }, data: { modelVersionId: null } });
    await tx.run.updateMany({ where: { baseId: id }, data: { baseId: null } });
    if ((await tx.modelVersion.deleteMany({ where: { id } })).count === 0)
      throw conflict(`${referenceOf(version)} has already been deleted.`);
    await release(it, [sha256, sourceSha256]);
    await it.record('modelVersion.delete', referenceOf(version), { sha256 });
    return referenceOf(version);
  });
}

export async function deleteEvaluations(
  it: Change,
  where: { modelVersionId: string } | { datasetVersionId: string },
): Promise<number> {
  const files = await it.tx.evaluation.findMany({
    where,
    select: { sha256: true, mapsSha256: true },
  });
  await release(
    it,
    files.flatMap(({ sha256, mapsSha256 }) => [sha256, mapsSha256]),
  );
  return (await it.tx.evaluation.deleteMany({ where })).count;
}
