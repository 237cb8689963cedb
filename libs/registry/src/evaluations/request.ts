import { badInput, checkMeasurable, manifest, type EvaluatedSplit } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { asStoredTable, getDatasetVersion, storedTableById } from '../datasets/versions.ts';
import type { Run } from '../generated/client.ts';
import { getRunnable, profileOf } from '../models/versions.ts';
import { checkNotArchived } from '../references.ts';
import { submitRun, type RunData } from '../runs/submit.ts';
import { resolveOodSets } from './ood.ts';
import { checkRates, type Rates } from './rates.ts';

export interface EvaluationRequest extends Rates {
  project: string;
  version: string;
  dataset: string;
  split: EvaluatedSplit;
  ood: string[];
}

export const evaluateVersion = async (caller: Caller, request: EvaluationRequest): Promise<Run> =>
  submitRun(caller, await planEvaluation(caller, request));

export async function planEvaluation(caller: Caller, request: EvaluationRequest): Promise<RunData> {
  const { project, split } = request;
  const projectId = authorize(caller, project, 'write');
  const version = await getRunnable(caller, project, request.version);
  const dataset = await getDatasetVersion(caller, project, request.dataset);
  const trainedOn = await storedTableById(caller.registry.db, version.datasetVersionId);
  const familiar = profileOf(manifest.parse(version.manifest), trainedOn);
  const table = asStoredTable(dataset);
  checkNotArchived(table.reference, dataset);
  checkMeasurable(table, familiar);
  if (split === 'test' && table.profile.splits.test === 0) {
    throw badInput(`${table.reference} is too small to have a test split. Use --split all.`);
  }
  const oodSets = await resolveOodSets(caller, request, familiar, [
    dataset.id,
    version.datasetVersionId,
  ]);

  return {
    projectId,
    kind: 'EVALUATE',
    target: version.model.name,
    method: version.method,
    split,
    operatingPoint: checkRates(request),
    modelVersionId: version.id,
    datasetVersionId: dataset.id,
    oodSets: { connect: oodSets },
  };
}
