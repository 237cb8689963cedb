import { z } from 'zod';

import { datasetOptions, preview, profile } from './datasets.ts';
import { errorCode } from './errors.ts';
import { evaluatedSplit, evaluationSummary, operatingPoint } from './evaluations.ts';
import { importOptions } from './imports.ts';
import { manifest, methodOptions } from './manifests.ts';
import { outcome } from './outcomes.ts';
import { scoringOptions, scoringSummary, servedPoint } from './serving.ts';

// A job reads files and writes files, all in one folder. The worker's main process fetches the
// inputs, named by their hashes, and stores the outputs, so a job's process holds no credentials.

export const OUTPUT_FILES = {
  values: 'values.parquet',
  index: 'index.safetensors',
  pixels: 'pixels.bin',
  heldOutValues: 'held-out-values.parquet',
  heldOutIndex: 'held-out-index.safetensors',
  bundle: 'bundle.zip',
  predictions: 'predictions.parquet',
  maps: 'maps.npz',
  results: 'results',
  /** An input too, if an earlier try left one. */
  checkpoint: 'checkpoint.safetensors',
} as const;

/** `values` holds the typed columns, and `index` each row's identity and split. */
const storedTable = z.object({
  reference: z.string(),
  values: z.string(),
  index: z.string(),
  pixels: z.string().nullable(),
  /** The position of the column whose values say which rows belong together. */
  group: z.int().optional(),
  profile,
});
export type StoredTable = z.infer<typeof storedTable>;

const ingestJob = z.object({
  kind: z.literal('ingest'),
  file: z.string(),
  options: datasetOptions,
  /** The dataset's earlier versions, whose rows keep their splits. */
  earlier: z.array(storedTable),
});
export type IngestJob = z.infer<typeof ingestJob>;

const fitting = z.object({
  method: z.string(),
  options: methodOptions,
  seed: z.int(),
  dataset: storedTable,
  base: z.object({ reference: z.string(), bundle: z.string() }).nullable(),
});
export type Fitting = z.infer<typeof fitting>;

/** Fits, and measures one metric on the validation split. It makes no version and reads no test row. */
const trialJob = fitting.extend({ kind: z.literal('trial'), metric: z.string() });
export type TrialJob = z.infer<typeof trialJob>;

const measuring = { ood: z.array(storedTable), operatingPoint };

const trainJob = fitting.extend({ kind: z.literal('train'), ...measuring });

const importJob = z.object({
  kind: z.literal('import'),
  file: z.string(),
  options: importOptions,
  dataset: storedTable,
  ...measuring,
});
export type ImportJob = z.infer<typeof importJob>;

const evaluateJob = z.object({
  kind: z.literal('evaluate'),
  bundle: z.string(),
  trainedOn: storedTable,
  dataset: storedTable,
  split: evaluatedSplit,
  ...measuring,
});
export type EvaluateJob = z.infer<typeof evaluateJob>;

/** Finds the names of the OOD sets in a file of predictions. */
const surveyJob = z.object({ kind: z.literal('survey'), file: z.string() });
export type SurveyJob = z.infer<typeof surveyJob>;

/** By default, the first and the last score in the file. */
export const reportOptions = z.object({
  errorScore: z.string().max(200).nullish(),
  oodScore: z.string().max(200).nullish(),
});

/** Measures predictions that were made elsewhere. */
const reportJob = z.object({
  kind: z.literal('report'),
  file: z.string(),
  options: reportOptions,
  dataset: storedTable.nullable(),
  split: evaluatedSplit,
  /** Those of the file's OOD sets that are datasets, each with its name there. */
  ood: z.array(z.object({ name: z.string(), table: storedTable })),
  operatingPoint,
});
export type ReportJob = z.infer<typeof reportJob>;

/** Answers every row of a user's file. */
const scoreJob = z.object({
  kind: z.literal('score'),
  bundle: z.string(),
  /** What the results call the version. */
  reference: z.string(),
  file: z.string(),
  options: scoringOptions,
  point: servedPoint,
});
export type ScoreJob = z.infer<typeof scoreJob>;

export const job = z.discriminatedUnion('kind', [
  ingestJob,
  z.object({ kind: z.literal('preview'), file: z.string(), sheet: z.string().nullable() }),
  trialJob,
  trainJob,
  importJob,
  evaluateJob,
  surveyJob,
  reportJob,
  scoreJob,
  /** Opens its process's device, and with `trains` takes a few steps on it. */
  z.object({ kind: z.literal('probe'), trains: z.boolean() }),
]);
export type Job = z.infer<typeof job>;

const environment = z.object({ device: z.string(), software: z.record(z.string(), z.string()) });
export type Environment = z.infer<typeof environment>;

const jobResult = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ingest'), profile, heldOut: profile.nullable() }),
  z.object({ kind: z.literal('preview'), preview }),
  z.object({ kind: z.literal('trial'), value: z.number() }),
  z.object({ kind: z.literal('train'), manifest, evaluation: evaluationSummary }),
  z.object({ kind: z.literal('import'), manifest, evaluation: evaluationSummary }),
  z.object({ kind: z.literal('evaluate'), evaluation: evaluationSummary }),
  z.object({ kind: z.literal('score'), summary: scoringSummary }),
  z.object({
    kind: z.literal('probe'),
    environment,
    isGpu: z.boolean(),
    outcome: outcome.nullable(),
  }),
  z.object({ kind: z.literal('survey'), ood: z.array(z.string()) }),
  z.object({
    kind: z.literal('report'),
    manifest,
    /** With no dataset, `rowsSha256` tells which rows were measured. */
    evaluation: evaluationSummary.extend({ rowsSha256: z.string().nullable() }),
  }),
]);
export type JobResult = z.infer<typeof jobResult>;

const epochReport = z.object({
  epoch: z.int(),
  loss: z.number(),
  validationLoss: z.number(),
  /** Since training began, compiling included. */
  seconds: z.number(),
});
export type EpochReport = z.infer<typeof epochReport>;

const progress = z.object({
  stage: z.string(),
  /** Of the stage, where that is known. */
  fraction: z.number().optional(),
  /** Outputs that will not change again, so that storing them need not wait for the job's end. */
  finished: z.array(z.enum(OUTPUT_FILES)).optional(),
  epoch: epochReport.optional(),
  environment: environment.optional(),
  /** A new checkpoint has been written. */
  checkpoint: z.literal(true).optional(),
});
export type Progress = z.infer<typeof progress>;

export const jobMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), progress }),
  z.object({ type: z.literal('done'), result: jobResult }),
  z.object({ type: z.literal('failed'), code: errorCode, message: z.string() }),
]);
export type JobMessage = z.infer<typeof jobMessage>;
