import { badInput, operatingPoint } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { datasetReferenceOf, getDatasetVersion, storedTableById } from '../datasets/versions.ts';
import { queueMissing } from '../evaluations/missing.ts';
import type { Run } from '../generated/client.ts';
import { findCompared, type ComparisonRequest } from './common.ts';

/**
 * Queues what versions lack to be compared: by default on the rows that they share, or else on the baseline's
 * test split, with every OOD set that one of them has there, and at the baseline's rates.
 */
export async function evaluateForComparison(
  caller: Caller,
  request: ComparisonRequest & { ood: string[] },
): Promise<Run[]> {
  const { project } = request;
  authorize(caller, project, 'write');
  const { db } = caller.registry;
  const { versions, baseline, common } = await findCompared(caller, request);
  const shared = common?.[baseline]!.at(-1);
  // Self-reported rows are the ones that cannot be measured again.
  const anchor = versions.find(({ selfReported }) => selfReported) ?? versions[baseline]!;
  const id = request.dataset
    ? (await getDatasetVersion(caller, project, request.dataset)).id
    : (shared ?? anchor).datasetVersionId;
  if (id === null)
    throw badInput('Self-reported rows that are in no dataset cannot be evaluated on.');
  const dataset = await storedTableById(db, id);
  const split = request.split ?? shared?.split ?? 'test';

  const evaluation = {
    modelVersionId: { in: versions.map((each) => each.id) },
    datasetVersionId: id,
    split,
  };
  const known = await db.datasetVersion.findMany({
    where: { archivedAt: null, oodRuns: { some: { evaluation } } },
    include: { dataset: true },
  });
  return queueMissing(caller, versions, {
    project,
    dataset: dataset.reference,
    split,
    ood: [...request.ood, ...known.map(datasetReferenceOf)],
    ...(shared && operatingPoint.parse(shared.operatingPoint)),
  });
}
