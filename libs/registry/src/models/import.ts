import {
  checkImportOptions,
  checkName,
  parseImportOptions,
  profileReadBy,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { submitWithUpload } from '../datasets/uploads.ts';
import { asStoredTable, getDatasetVersion } from '../datasets/versions.ts';
import { resolveOodSets } from '../evaluations/ood.ts';
import { checkRates, type Rates } from '../evaluations/rates.ts';
import type { Run } from '../generated/client.ts';
import { checkFittable } from './fittable.ts';

export interface ImportRequest extends Rates {
  project: string;
  model: string;
  uploadId: string;
  dataset: string;
  options?: Record<string, unknown> | null | undefined;
  ood: string[];
}

/** Queues the reading of an upload into a new version, which is calibrated and measured on a dataset. */
export async function importModel(caller: Caller, request: ImportRequest): Promise<Run> {
  const projectId = authorize(caller, request.project, 'write');
  const target = checkName(request.model);
  const options = parseImportOptions(request.options ?? {});
  const dataset = await getDatasetVersion(caller, request.project, request.dataset);
  const table = asStoredTable(dataset);
  checkFittable(table, dataset);
  checkImportOptions(options, table);
  const oodSets = await resolveOodSets(caller, request, profileReadBy(options, table), [
    dataset.id,
  ]);

  return submitWithUpload(caller, request.uploadId, {
    projectId,
    kind: 'IMPORT',
    target,
    options,
    split: 'test',
    operatingPoint: checkRates(request),
    datasetVersionId: dataset.id,
    oodSets: { connect: oodSets },
  });
}
