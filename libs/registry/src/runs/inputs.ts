import { join } from 'node:path';

import {
  DEFAULT_OPERATING_POINT,
  methodOptions,
  operatingPoint,
  type EvaluateJob,
  type Fitting,
  type StoredTable,
} from '@credence/contracts';

import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import type { Attempt } from './attempt.ts';
import { fetchTables, type Workshop } from './workshop.ts';

export async function fetchBundle(
  { registry: { db, objects } }: Attempt,
  { folder }: Workshop,
  id: string,
): Promise<NamedModelVersion> {
  const version = await db.modelVersion.findUniqueOrThrow({
    where: { id },
    include: { model: true },
  });
  await objects.fetchFile(version.sha256, join(folder, version.sha256));
  return version;
}

export const fetchDataset = async (
  attempt: Attempt,
  workshop: Workshop,
  id: string,
): Promise<StoredTable> => (await fetchTables(attempt, workshop, { id }, { withPixels: true }))[0]!;

export async function fetchFitting(attempt: Attempt, workshop: Workshop): Promise<Fitting> {
  const { method, options, seed, datasetVersionId, baseId } = attempt.run;
  const base = baseId === null ? null : await fetchBundle(attempt, workshop, baseId);
  return {
    method: method!,
    options: methodOptions.parse(options),
    seed: seed!,
    dataset: await fetchDataset(attempt, workshop, datasetVersionId!),
    base: base && { reference: referenceOf(base), bundle: base.sha256 },
  };
}

export async function fetchMeasuring(
  attempt: Attempt,
  workshop: Workshop,
): Promise<Pick<EvaluateJob, 'ood' | 'operatingPoint'>> {
  const { run } = attempt;
  return {
    ood: await fetchTables(
      attempt,
      workshop,
      { oodRuns: { some: { id: run.id } } },
      { withPixels: true },
    ),
    operatingPoint: operatingPoint.parse(run.operatingPoint ?? DEFAULT_OPERATING_POINT),
  };
}
