import { randomUUID } from 'node:crypto';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';

import { OUTPUT_FILES } from '@credence/contracts';
import { ingest } from '@credence/data/ingest';
import { perform as performReported } from '@credence/methods/reported';
import { NO_TRAFFIC, summaryOf } from '@credence/metrics';
import {
  addDataset,
  Attempt,
  executeRun,
  importModel,
  loadCaller,
  openRegistry,
  receiveUpload,
  reportPredictions,
  trainModel,
} from '@credence/registry';
import { afterAll, inject } from 'vitest';

import { emptyStorage } from './storage.ts';
import { patients } from './tables.ts';

// A registry of the importing test file's own, on real PostgreSQL and MinIO, with no worker.

export const settings = await emptyStorage(inject('storage'));
export const reported = [];
export const registry = await openRegistry(settings, (error) => reported.push(error));
afterAll(() => registry[Symbol.asyncDispose]());

/** A new user with a role in a project, which by default is new too. */
export async function member(role = 'ADMIN', project: string = randomUUID()) {
  const { id } = await registry.db.user.create({
    data: {
      name: role,
      email: `${randomUUID()}@example.invalid`,
      memberships: {
        create: {
          role,
          project: { connectOrCreate: { where: { name: project }, create: { name: project } } },
        },
      },
    },
  });
  return { ...(await loadCaller(registry, id)), project };
}

export async function upload(caller, content) {
  const bytes = Buffer.from(content);
  return (await receiveUpload(caller, caller.project, Readable.from([bytes]), bytes.length)).id;
}

export async function submitDataset(
  caller,
  name,
  csv = patients(100),
  options: object = { label: 'state' },
) {
  return addDataset(caller, {
    project: caller.project,
    name,
    uploadId: await upload(caller, csv),
    options,
  });
}

export const submitTraining = (caller, request = {}) =>
  trainModel(caller, {
    project: caller.project,
    model: 'risk',
    dataset: 'patients',
    seed: 0,
    ood: [],
    ...request,
  });

export const submitImport = async (caller, request = {}) =>
  importModel(caller, {
    project: caller.project,
    model: 'theirs',
    dataset: 'patients',
    uploadId: await upload(caller, 'a model'),
    options: { columns: 'age,sugar' },
    ood: [],
    ...request,
  });

/** Registers a file of predictions, and returns its version's reference. */
export async function report(caller, csv, request = {}) {
  const { project } = caller;
  const uploadId = await upload(caller, csv);
  const run = await work(
    await reportPredictions(caller, {
      project,
      model: 'risk',
      split: 'test',
      uploadId,
      ...request,
    }),
  );
  return `${run.target}@${run.modelVersion.number}`;
}

/** Does a run as a worker would. Ingestion and self-reported predictions are real; a stand-in takes the place of TensorFlow. */
export async function work(run, attempt?: Attempt) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-work-'));
  const at = (file) => join(folder.path, file);
  const placed = (table) => ({ ...table, values: at(table.values), index: at(table.index) });
  await executeRun(attempt ?? (await Attempt.claim(registry, run.id)), {
    folder: folder.path,
    async perform(job, onProgress) {
      if (job.kind === 'survey')
        return performReported({ ...job, file: at(job.file) }, folder.path);
      if (job.kind === 'report') {
        const ood = job.ood.map(({ name, table }) => ({ name, table: placed(table) }));
        return performReported(
          { ...job, file: at(job.file), dataset: job.dataset && placed(job.dataset), ood },
          folder.path,
        );
      }
      if (job.kind === 'ingest') {
        const earlier = job.earlier.map(placed);
        return {
          kind: 'ingest',
          ...(await ingest({ ...job, file: at(job.file), earlier }, folder.path, onProgress)),
        };
      }
      if (job.kind === 'trial') return { kind: 'trial', value: (job.options.beta - 2) ** 2 };
      if (job.kind === 'score') {
        writeFileSync(at(OUTPUT_FILES.results), run.id);
        return { kind: 'score', summary: NOTHING_SCORED };
      }
      for (const file of [OUTPUT_FILES.bundle, OUTPUT_FILES.predictions])
        writeFileSync(at(file), run.id + file);
      return { kind: job.kind, manifest: manifestOf(job), evaluation: evaluationOf(job) };
    },
  });
  return registry.db.run.findUniqueOrThrow({
    where: { id: run.id },
    include: { datasetVersion: true, modelVersion: true },
  });
}

const NOTHING_SCORED = {
  thresholds: null,
  explanation: null,
  warnings: [],
  rows: 0,
  badRows: 0,
  faults: [],
  overall: summaryOf(NO_TRAFFIC, { rows: 0, unfamiliar: 0 }),
  period: null,
  series: [],
};

const manifestOf = ({ method = 'imported', options, seed = 0, dataset }) => ({
  format: 1,
  method,
  options,
  seed,
  task: dataset.profile.task,
  cuts: method === 'imported' ? [{ name: 'hidden', shape: [4] }] : [],
  label: 'state',
  classes: ['ill', 'well'],
  scores: ['doubt', 'strangeness'],
  errorScore: 'doubt',
  oodScore: 'strangeness',
});

const metric = (name, score, ood, value) => ({
  name,
  score,
  ood,
  value,
  low: null,
  high: null,
  reason: null,
});

const evaluationOf = ({ kind, ood, split, operatingPoint, seed = 0 }) => ({
  rows: 10,
  fittedRows: split === 'all' ? 8 : 0,
  operatingPoint,
  thresholds: null,
  examples: [],
  warnings: kind === 'import' ? ['Near chance.'] : [],
  curves: { riskCoverage: [], histograms: [] },
  metrics: [
    metric('accuracy', null, null, 0.9 - seed / 10),
    metric('aurc', 'strangeness', null, 0.2),
    metric('aurc', 'doubt', null, 0.1),
    ...ood.flatMap(({ reference }) => [
      metric('ood_auroc', 'doubt', reference, 0.6),
      metric('ood_auroc', 'strangeness', reference, 0.8),
      metric('ood_caught', 'strangeness', reference, 0.5),
    ]),
  ],
});
