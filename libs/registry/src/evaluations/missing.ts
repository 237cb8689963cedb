import { isDeepStrictEqual } from 'node:util';

import { authorize, makerOf, type Caller } from '../access/caller.ts';
import { changeAs } from '../audit/change.ts';
import { asStoredTable, datasetReferenceOf, getDatasetVersion } from '../datasets/versions.ts';
import type { Run } from '../generated/client.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import { UNFINISHED } from '../runs/runs.ts';
import { createRun, type RunData } from '../runs/submit.ts';
import { checkRates } from './rates.ts';
import { planEvaluation, type EvaluationRequest } from './request.ts';

/** Queues an evaluation for each version that lacks one like this. Returns every run to wait for. */
export async function queueMissing(
  caller: Caller,
  versions: NamedModelVersion[],
  request: Omit<EvaluationRequest, 'version'>,
  { withLadder = false } = {},
): Promise<Run[]> {
  const { project, split } = request;
  const projectId = authorize(caller, project, 'write');
  const dataset = await getDatasetVersion(caller, project, request.dataset);
  const oodSets = await Promise.all(
    request.ood.map((each) => getDatasetVersion(caller, project, each)),
  );
  const point = checkRates(request);
  // One that took grouped rows as independent is out of date.
  const groups = asStoredTable(dataset).group === undefined ? undefined : { not: null };

  const [waiting, plans]: [Run[], RunData[]] = [[], []];
  for (const version of versions.filter(({ selfReported }) => !selfReported)) {
    const runs = await caller.registry.db.run.findMany({
      where: {
        modelVersionId: version.id,
        datasetVersionId: dataset.id,
        split,
        OR: [{ status: UNFINISHED }, { evaluation: { is: { groups } } }],
      },
      include: { oodSets: { select: { id: true } }, evaluation: { select: { ladder: true } } },
    });
    const alike = runs.filter(
      ({ operatingPoint, evaluation }) =>
        isDeepStrictEqual(operatingPoint ?? checkRates({}), point) &&
        !(withLadder && evaluation?.ladder === null),
    );
    waiting.push(...alike.filter(({ finishedAt }) => finishedAt === null));
    const covered = [
      version.datasetVersionId,
      ...alike.flatMap((run) => run.oodSets.map(({ id }) => id)),
    ];
    const ood = oodSets.filter(({ id }) => !covered.includes(id)).map(datasetReferenceOf);
    if (alike.length === 0 || ood.length > 0)
      plans.push(await planEvaluation(caller, { ...request, version: referenceOf(version), ood }));
  }
  return changeAs(caller, projectId, async (it) => {
    for (const plan of plans) waiting.push(await createRun(it, { ...plan, ...makerOf(caller) }));
    return waiting;
  });
}
