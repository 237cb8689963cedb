import { join } from 'node:path';

import { methodOptions, OUTPUT_FILES, type EvaluateJob } from '@credence/contracts';

import { ingest } from '../datasets/ingest.ts';
import { registerEvaluation } from '../evaluations/register.ts';
import { registerModelVersion } from '../models/register.ts';
import type { Attempt } from './attempt.ts';
import { fetchTables, store, type Workshop } from './workshop.ts';

/** Fetches a run's inputs, has its job done, stores the outputs, and only then registers them. */
export function executeRun(attempt: Attempt, workshop: Workshop): Promise<void> {
  return { INGEST: ingest, TRAIN: train, EVALUATE: evaluate }[attempt.run.kind](attempt, workshop);
}

async function train(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const { manifest, evaluation } = await workshop.perform({
    kind: 'train',
    method: run.method!,
    options: methodOptions.parse(run.options),
    seed: run.seed!,
    ...(await fetchData(attempt, workshop)),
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
  const {
    run,
    registry: { db, objects },
  } = attempt;
  const version = await db.modelVersion.findUniqueOrThrow({ where: { id: run.modelVersionId! } });
  await objects.fetchFile(version.sha256, join(workshop.folder, version.sha256));
  const [trainedOn] = await fetchTables(attempt, workshop, { id: version.datasetVersionId });
  const { evaluation } = await workshop.perform({
    kind: 'evaluate',
    bundle: version.sha256,
    trainedOn: trainedOn!,
    split: run.split!,
    ...(await fetchData(attempt, workshop)),
  });
  const predictions = await store(attempt, workshop, OUTPUT_FILES.predictions);
  await attempt.succeed(async (tx) => {
    await registerEvaluation(tx, run, version, predictions, evaluation);
    return { modelVersionId: version.id };
  });
}

async function fetchData(
  attempt: Attempt,
  workshop: Workshop,
): Promise<Pick<EvaluateJob, 'dataset' | 'ood'>> {
  const { id, datasetVersionId } = attempt.run;
  const [dataset] = await fetchTables(attempt, workshop, { id: datasetVersionId! });
  return {
    dataset: dataset!,
    ood: await fetchTables(attempt, workshop, { oodRuns: { some: { id } } }),
  };
}
