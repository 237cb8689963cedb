import { join } from 'node:path';

import {
  DEFAULT_OPERATING_POINT,
  formatReference,
  methodOptions,
  operatingPoint,
  OUTPUT_FILES,
  type EvaluateJob,
  type Fitting,
  type StoredTable,
} from '@credence/contracts';

import { ingest } from '../datasets/ingest.ts';
import { registerEvaluation } from '../evaluations/register.ts';
import { decideSearches } from '../groups/decide.ts';
import { registerModelVersion } from '../models/register.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import type { Attempt } from './attempt.ts';
import { fetchTables, store, type Workshop } from './workshop.ts';

/** Fetches a run's inputs, has its job done, stores the outputs, and only then registers them. */
export function executeRun(attempt: Attempt, workshop: Workshop): Promise<void> {
  return { INGEST: ingest, TRIAL: trial, TRAIN: train, EVALUATE: evaluate }[attempt.run.kind](
    attempt,
    workshop,
  );
}

async function trial(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run, registry } = attempt;
  const { chooseBy } = await registry.db.runGroup.findUniqueOrThrow({
    where: { id: run.groupId! },
  });
  const { value } = await workshop.perform({
    kind: 'trial',
    metric: chooseBy!,
    ...(await fetchFitting(attempt, workshop)),
  });
  await attempt.succeed(() => Promise.resolve({ validationValue: value }));
  // Upkeep would get to it too, a few seconds later.
  await decideSearches(registry).catch(registry.report);
}

async function train(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const { manifest, evaluation } = await workshop.perform({
    kind: 'train',
    ...(await fetchFitting(attempt, workshop)),
    ...(await fetchMeasuring(attempt, workshop)),
  });
  const bundle = await store(attempt, workshop, OUTPUT_FILES.bundle);
  const predictions = await store(attempt, workshop, OUTPUT_FILES.predictions);
  await attempt.succeed(async (tx) => {
    const version = await registerModelVersion(tx, run, bundle, manifest);
    await registerEvaluation(tx, run, version, predictions, evaluation);
    return { modelVersionId: version.id };
  });
}

async function evaluate(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const version = await fetchBundle(attempt, workshop, run.modelVersionId!);
  const { evaluation } = await workshop.perform({
    kind: 'evaluate',
    bundle: version.sha256,
    trainedOn: await fetchDataset(attempt, workshop, version.datasetVersionId),
    dataset: await fetchDataset(attempt, workshop, run.datasetVersionId!),
    split: run.split!,
    ...(await fetchMeasuring(attempt, workshop)),
  });
  const predictions = await store(attempt, workshop, OUTPUT_FILES.predictions);
  await attempt.succeed(async (tx) => {
    await registerEvaluation(tx, run, version, predictions, evaluation);
    return { modelVersionId: version.id };
  });
}

async function fetchBundle(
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

const fetchDataset = async (
  attempt: Attempt,
  workshop: Workshop,
  id: string,
): Promise<StoredTable> => (await fetchTables(attempt, workshop, { id }, { withPixels: true }))[0]!;

async function fetchFitting(attempt: Attempt, workshop: Workshop): Promise<Fitting> {
  const { method, options, seed, datasetVersionId, baseId } = attempt.run;
  const base = baseId === null ? null : await fetchBundle(attempt, workshop, baseId);
  return {
    method: method!,
    options: methodOptions.parse(options),
    seed: seed!,
    dataset: await fetchDataset(attempt, workshop, datasetVersionId!),
    base: base && { reference: formatReference(base.model.name, base.number), bundle: base.sha256 },
  };
}

async function fetchMeasuring(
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
