import { badInput, checkMeasurable, manifest, type EvaluatedSplit } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { asStoredTable, getDatasetVersion } from '../datasets/versions.ts';
import type { Run } from '../generated/client.ts';
import { getModelVersion, profileOf } from '../models/versions.ts';
import { submitRun } from '../runs/submit.ts';
import { resolveOodSets } from './ood.ts';
import { checkRates, type Rates } from './rates.ts';

export interface EvaluationRequest extends Rates {
  project: string;
  version: string;
  dataset: string;
  split: EvaluatedSplit;
  ood: string[];
}

export async function evaluateVersion(caller: Caller, request: EvaluationRequest): Promise<Run> {
  const { project, split } = request;
  const projectId = authorize(caller, project, 'write');
  const version = await getModelVersion(caller, project, request.version);
  const dataset = await getDatasetVersion(caller, project, request.dataset);
  const trainedOn = await caller.registry.db.datasetVersion.findUniqueOrThrow({
    where: { id: version.datasetVersionId },
    include: { dataset: true },
  });
  const familiar = profileOf(manifest.parse(version.manifest), asStoredTable(trainedOn));
  const table = asStoredTable(dataset);
  checkMeasurable(table, familiar);
  if (split === 'test' && table.profile.splits.test === 0) {
    throw badInput(`${table.reference} is too small to have a test split. Use --split all.`);
  }
  const oodSets = await resolveOodSets(caller, request, familiar, [dataset.id, trainedOn.id]);

  return submitRun(caller, {
    projectId,
    kind: 'EVALUATE',
    target: version.model.name,
    method: version.method,
    split,
    operatingPoint: checkRates(request),
    modelVersionId: version.id,
    datasetVersionId: dataset.id,
    oodSets: { connect: oodSets },
  });
}
