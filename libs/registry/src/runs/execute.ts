import { join } from 'node:path';

import {
  methodOptions,
  OUTPUT_FILES,
  tableOptions,
  type EvaluateJob,
  type Job,
  type JobResult,
  type StoredTable,
} from '@credence/contracts';

import { findSameVersion, registerDatasetVersion, SplitsOutdated } from '../datasets/register.ts';
import { asStoredTable } from '../datasets/versions.ts';
import { registerEvaluation } from '../evaluations/register.ts';
import type { Prisma } from '../generated/client.ts';
import { registerModelVersion } from '../models/register.ts';
import { uploadKey, type StoredObject } from '../storage/objects.ts';
import type { Attempt } from './attempt.ts';

/** A folder, and a way to have a job done in it. */
export interface Workshop {
  folder: string;
  perform<J extends Job>(job: J): Promise<Extract<JobResult, Pick<J, 'kind'>>>;
}

/** Fetches a run's inputs, has its job done, stores the outputs, and only then registers them. */
export function executeRun(attempt: Attempt, workshop: Workshop): Promise<void> {
  return { INGEST: ingest, TRAIN: train, EVALUATE: evaluate }[attempt.run.kind](attempt, workshop);
}

async function ingest(attempt: Attempt, workshop: Workshop): Promise<void> {
  const {
    run,
    registry: { db, objects },
  } = attempt;
  const upload = await db.upload.findUniqueOrThrow({ where: { id: run.uploadId! } });
  const dataset = { projectId: run.projectId, name: run.target };
  // Read first: a twin that arrives after the check below then shows as outdated splits.
  const versions = await db.datasetVersion.count({ where: { dataset } });
  const same = await findSameVersion(db, run, upload.sha256);
  if (same) return attempt.succeed(() => Promise.resolve({ datasetVersionId: same.id }));

  await objects.fetchFile(
    upload.sha256,
    join(workshop.folder, upload.sha256),
    uploadKey(upload.id),
  );
  const earlier = (await fetchTables(attempt, workshop, { dataset })).map(({ file }) => file);
  const options = tableOptions.parse(run.options);
  const { profile } = await workshop.perform({
    kind: 'ingest',
    file: upload.sha256,
    options,
    earlier,
  });
  const source = await store(attempt, workshop, upload.sha256);
  const table = await store(attempt, workshop, OUTPUT_FILES.table);
  try {
    await attempt.succeed(async (tx) => {
      const { id } = await registerDatasetVersion(tx, run, {
        source,
        table,
        profile,
        earlier: versions,
      });
      return { datasetVersionId: id };
    });
  } catch (error) {
    if (!(error instanceof SplitsOutdated)) throw error;
    await ingest(attempt, workshop);
  }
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

async function fetchTables(
  { registry: { db, objects } }: Attempt,
  { folder }: Workshop,
  where: Prisma.DatasetVersionWhereInput,
): Promise<StoredTable[]> {
  const versions = await db.datasetVersion.findMany({
    where,
    include: { dataset: true },
    orderBy: { id: 'asc' },
  });
  for (const { tableSha256 } of versions)
    await objects.fetchFile(tableSha256, join(folder, tableSha256));
  return versions.map(asStoredTable);
}

const store = ({ registry }: Attempt, { folder }: Workshop, file: string): Promise<StoredObject> =>
  registry.objects.storeFile(join(folder, file));
