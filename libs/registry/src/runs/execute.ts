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
import { prepareReport } from '../evaluations/reported.ts';
import { decideSearches } from '../groups/decide.ts';
import { registerModelVersion } from '../models/register.ts';
import { score } from '../serving/scoring.ts';
import type { StoredObject } from '../storage/objects.ts';
import type { Attempt } from './attempt.ts';
import { performResumably } from './checkpoints.ts';
import { fetchBundle, fetchDataset, fetchFitting, fetchMeasuring } from './inputs.ts';
import { fetchUpload, keepUpload, store, type Workshop } from './workshop.ts';

/** Fetches a run's inputs, has its job done, stores the outputs, and only then registers them. */
export function executeRun(attempt: Attempt, workshop: Workshop): Promise<void> {
  const kinds = {
    INGEST: ingest,
    TRIAL: trial,
    TRAIN: train,
    IMPORT: importUpload,
    EVALUATE: evaluate,
    REPORT: report,
    SCORE: score,
  };
  return kinds[attempt.run.kind](attempt, workshop);
}

async function trial(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run, registry } = attempt;
  const { chooseBy } = await registry.db.runGroup.findUniqueOrThrow({
    where: { id: run.groupId! },
  });
  const { value } = await performResumably(attempt, workshop, {
    kind: 'trial',
    metric: chooseBy!,
    ...(await fetchFitting(attempt, workshop)),
  });
  await attempt.succeed(() => Promise.resolve({ validationValue: value }));
  // Upkeep would get to it too, a few seconds later.
  await decideSearches(registry).catch(registry.report);
}

async function train(attempt: Attempt, workshop: Workshop): Promise<void> {
  const made = await performResumably(attempt, workshop, {
    kind: 'train',
    ...(await fetchFitting(attempt, workshop)),
    ...(await fetchMeasuring(attempt, workshop)),
  });
  await finishVersion(attempt, workshop, made, await store(attempt, workshop, OUTPUT_FILES.bundle));
}

async function importUpload(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const upload = await fetchUpload(attempt, workshop, run.uploadId!);
  const made = await workshop.perform({
    kind: 'import',
    file: upload.sha256,
    options: importOptions.parse(run.options),
    dataset: await fetchDataset(attempt, workshop, run.datasetVersionId!),
    ...(await fetchMeasuring(attempt, workshop)),
  });
  const bundle = await store(attempt, workshop, OUTPUT_FILES.bundle);
  await finishVersion(
    attempt,
    workshop,
    made,
    bundle,
    await keepUpload(attempt, workshop, upload.id),
  );
}

async function report(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { uploadId, attachmentId } = attempt.run;
  const made = await workshop.perform(await prepareReport(attempt, workshop));
  const source =
    attachmentId === null ? undefined : await keepUpload(attempt, workshop, attachmentId);
  await finishVersion(
    attempt,
    workshop,
    made,
    await keepUpload(attempt, workshop, uploadId!),
    source,
  );
}

/** @param content The bundle, or the file of self-reported predictions. */
async function finishVersion(
  attempt: Attempt,
  workshop: Workshop,
  { manifest, evaluation }: { manifest: Manifest; evaluation: EvaluationSummary },
  content: StoredObject,
  source?: StoredObject,
): Promise<void> {
  const { run } = attempt;
  const files = await storeEvaluation(attempt, workshop);
  await attempt.succeed(
    async (it) => {
      const version = await registerModelVersion(it, run, content, manifest, source?.sha256);
      await registerEvaluation(it, run, version, files, evaluation);
      return { modelVersionId: version.id };
    },
    [content.sha256, source?.sha256, ...Object.values(files)],
  );
}

async function evaluate(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const version = await fetchBundle(attempt, workshop, run.modelVersionId!);
  const { evaluation } = await workshop.perform({
    kind: 'evaluate',
    bundle: version.sha256,
    trainedOn: await fetchDataset(attempt, workshop, version.datasetVersionId!),
    dataset: await fetchDataset(attempt, workshop, run.datasetVersionId!),
    split: run.split!,
    ...(await fetchMeasuring(attempt, workshop)),
  });
  const files = await storeEvaluation(attempt, workshop);
  await attempt.succeed(async (it) => {
    await registerEvaluation(it, run, version, files, evaluation);
    return { modelVersionId: version.id };
  }, Object.values(files));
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
