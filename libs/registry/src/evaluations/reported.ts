import {
  badInput,
  checkName,
  LIMITS,
  operatingPoint,
  pastLimit,
  reportOptions,
  type EvaluatedSplit,
  type ReportJob,
  type StoredTable,
} from '@credence/contracts';
import { z } from 'zod';

import { authorize, type Caller } from '../access/caller.ts';
import { getUpload, submitWithUpload } from '../datasets/uploads.ts';
import { asStoredTable, findDatasetVersion, getDatasetVersion } from '../datasets/versions.ts';
import type { Run } from '../generated/client.ts';
import { checkNotArchived } from '../references.ts';
import type { Attempt } from '../runs/attempt.ts';
import { fetchTables, fetchUpload, type Workshop } from '../runs/workshop.ts';
import { checkRates, type Rates } from './rates.ts';

export interface ReportRequest extends Rates, z.infer<typeof reportOptions> {
  project: string;
  model: string;
  uploadId: string;
  /** A model file, which is stored and never opened. */
  attachmentId?: string | null | undefined;
  dataset?: string | null | undefined;
  split: EvaluatedSplit;
}

/** Queues the measuring of predictions made elsewhere, which become a self-reported version. */
export async function reportPredictions(caller: Caller, request: ReportRequest): Promise<Run> {
  const { project, uploadId, attachmentId, split } = request;
  const projectId = authorize(caller, project, 'write');
  const target = checkName(request.model);
  const options = reportOptions.safeParse(request);
  if (!options.success) throw badInput(z.prettifyError(options.error));
  const dataset = request.dataset
    ? await getDatasetVersion(caller, project, request.dataset)
    : null;
  if (dataset) {
    const { reference, profile } = asStoredTable(dataset);
    checkNotArchived(reference, dataset);
    if (profile.task === 'super-resolution')
      throw badInput(`${reference} is for super-resolution, whose predictions cannot be reported.`);
    if (split === 'test' && profile.splits.test === 0)
      throw badInput(`${reference} is too small to have a test split. Use --split all.`);
  }
  if ((await getUpload(caller, projectId, uploadId)).bytes > LIMITS.wholeFileBytes)
    throw pastLimit('The file of predictions', LIMITS.wholeFileBytes, 'bytes');
  if (attachmentId) await getUpload(caller, projectId, attachmentId);

  return submitWithUpload(caller, uploadId, {
    projectId,
    kind: 'REPORT',
    target,
    options: options.data,
    split: dataset ? split : 'test',
    operatingPoint: checkRates(request),
    datasetVersionId: dataset?.id,
    attachmentId,
  });
}

/** Fetches the inputs. With a dataset, an OOD set that is named like one of the project's is that one. */
export async function prepareReport(attempt: Attempt, workshop: Workshop): Promise<ReportJob> {
  const { run, registry } = attempt;
  const { sha256: file } = await fetchUpload(attempt, workshop, run.uploadId!);
  const tableOf = async (id: string): Promise<StoredTable> =>
    (await fetchTables(attempt, workshop, { id }))[0]!;
  const dataset = run.datasetVersionId === null ? null : await tableOf(run.datasetVersionId);
  const names = dataset ? (await workshop.perform({ kind: 'survey', file })).ood : [];
  const ood: ReportJob['ood'] = [];
  for (const name of names) {
    const { projectId } = run;
    if ((await registry.db.dataset.count({ where: { projectId, name: name.split('@')[0] } })) === 0)
      continue;
    const { id } = await findDatasetVersion(registry.db, projectId, name);
    if (id === run.datasetVersionId)
      throw badInput(`${name} cannot be an OOD set here: it is the in-distribution data.`);
    await registry.db.run.update({ where: { id: run.id }, data: { oodSets: { connect: { id } } } });
    ood.push({ name, table: await tableOf(id) });
  }
  return {
    kind: 'report',
    file,
    options: reportOptions.parse(run.options),
    dataset,
    split: run.split!,
    ood,
    operatingPoint: operatingPoint.parse(run.operatingPoint),
  };
}
