import { existsSync } from 'node:fs';
import { join } from 'node:path';

import {
  importOptions,
  OUTPUT_FILES,
  type EvaluationSummary,
  type Manifest,
} from '@credence/contracts';

import { ingest } from '../datasets/ingest.ts';
import { registerEvaluation, type EvaluationFiles } from '../evaluations/register.ts';
import { decideSearches } from '../groups/decide.ts';
import { registerModelVersion } from '../models/register.ts';
import type { Attempt } from './attempt.ts';
import { fetchBundle, fetchDataset, fetchFitting, fetchMeasuring } from './inputs.ts';
import { store, type Workshop } from './workshop.ts';

/** Fetches a run's inputs, has its job done, stores the outputs, and only then registers them. */
export function executeRun(attempt: Attempt, workshop: Workshop): Promise<void> {
  const kinds = {
    INGEST: ingest,
    TRIAL: trial,
    TRAIN: train,
    IMPORT: importUpload,
    EVALUATE: evaluate,
  };
  return kinds[attempt.run.kind](attempt, workshop);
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
  const made = await workshop.perform({
    kind: 'train',
    ...(await fetchFitting(attempt, workshop)),
    ...(await fetchMeasuring(attempt, workshop)),
  });
  await finishVersion(attempt, workshop, made);
}

async function importUpload(attempt: Attempt, workshop: Workshop): Promise<void> {
  const {
    run,
    registry: { db, inbox },
  } = attempt;
  const upload = await db.upload.findUniqueOrThrow({ where: { id: run.uploadId! } });
  await inbox.fetch(upload, join(workshop.folder, upload.sha256));
  const made = await workshop.perform({
    kind: 'import',
    file: upload.sha256,
    options: importOptions.parse(run.options),
    dataset: await fetchDataset(attempt, workshop, run.datasetVersionId!),
    ...(await fetchMeasuring(attempt, workshop)),
  });
  await using source = inbox.stage(upload);
  await finishVersion(attempt, workshop, made, (await source.commit()).sha256);
}

async function finishVersion(
  attempt: Attempt,
  workshop: Workshop,
  { manifest, evaluation }: { manifest: Manifest; evaluation: EvaluationSummary },
  sourceSha256?: string,
): Promise<void> {
  const { run } = attempt;
  const bundle = await store(attempt, workshop, OUTPUT_FILES.bundle);
  const files = await storeEvaluation(attempt, workshop);
  await attempt.succeed(async (tx) => {
    const version = await registerModelVersion(tx, run, bundle, manifest, sourceSha256);
    await registerEvaluation(tx, run, version, files, evaluation);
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
  const files = await storeEvaluation(attempt, workshop);
  await attempt.succeed(async (tx) => {
    await registerEvaluation(tx, run, version, files, evaluation);
    return { modelVersionId: version.id };
  });
}

async function storeEvaluation(attempt: Attempt, workshop: Workshop): Promise<EvaluationFiles> {
  const { predictions, maps } = OUTPUT_FILES;
  const hashOf = async (file: string): Promise<string> =>
    (await store(attempt, workshop, file)).sha256;
  return {
    sha256: await hashOf(predictions),
    mapsSha256: existsSync(join(workshop.folder, maps)) ? await hashOf(maps) : null,
  };
}
