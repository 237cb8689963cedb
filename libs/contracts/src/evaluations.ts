import { z } from 'zod';

export const evaluatedSplit = z.enum(['test', 'all']);
export type EvaluatedSplit = z.infer<typeof evaluatedSplit>;

/** A value with its 95% interval. `reason` says why the value or the interval is null. */
export const estimate = z.object({
  value: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  reason: z.string().nullable(),
});
export type Estimate = z.infer<typeof estimate>;

export const metric = z.object({
  name: z.string(),
  score: z.string().nullable(),
  ood: z.string().nullable(),
  ...estimate.shape,
});
export type Metric = z.infer<typeof metric>;

const riskCoverageCurve = z.object({
  score: z.string(),
  coverage: z.array(z.number()),
  risk: z.array(z.number()),
});
export type RiskCoverageCurve = z.infer<typeof riskCoverageCurve>;

/** Shares of rows per bin. The outer bins also hold the rows beyond them. */
const scoreHistogram = z.object({
  score: z.string(),
  ood: z.string(),
  logarithmic: z.boolean(),
  edges: z.array(z.number()),
  inDistribution: z.array(z.number()),
  outOfDistribution: z.array(z.number()),
});
export type ScoreHistogram = z.infer<typeof scoreHistogram>;

export const curves = z.object({
  riskCoverage: z.array(riskCoverageCurve),
  histograms: z.array(scoreHistogram),
});
export type Curves = z.infer<typeof curves>;

const rate = z.number().gt(0).lt(1);

export const operatingPoint = z.object({ falseAlarmRate: rate, alpha: rate });
export type OperatingPoint = z.infer<typeof operatingPoint>;

export const DEFAULT_OPERATING_POINT: OperatingPoint = { falseAlarmRate: 0.05, alpha: 0.05 };

/** A row is unfamiliar if its OOD score is above the first, and else ambiguous if its error score is above the second. */
export const thresholds = z.object({ unfamiliar: z.number(), ambiguous: z.number() });
export type Thresholds = z.infer<typeof thresholds>;

export const verdict = z.enum(['accept', 'ambiguous', 'unfamiliar']);
export type Verdict = z.infer<typeof verdict>;

/** One row of an evaluation, with all that the version says of it. Pictures are PNG data URLs. */
export const example = z.object({
  /** Why this row is shown. */
  title: z.string(),
  id: z.string(),
  ood: z.string().nullable(),
  label: z.string().nullable(),
  /** A class, or a number as text. Null for an image. */
  prediction: z.string().nullable(),
  probability: z.number().nullable(),
  /** The conformal interval of a number. */
  interval: z.object({ low: z.number(), high: z.number() }).nullable().default(null),
  verdict: verdict.nullable(),
  conformalSet: z.array(z.string()).nullable(),
  explanation: z.string().nullable(),
  /** The columns with the largest shares of the explanation. */
  columns: z.array(z.object({ name: z.string(), value: z.string().nullable(), share: z.number() })),
  picture: z.string().nullable(),
  heatMap: z.string().nullable(),
  /** By the most probable classes. */
  reconstructions: z.array(z.object({ class: z.string(), picture: z.string() })),
  /** For super-resolution: the prediction, its error, and each score. */
  maps: z.array(z.object({ name: z.string(), picture: z.string() })).default([]),
});
export type Example = z.infer<typeof example>;

/** One layer of a sweep. The version keeps the layer that did best on the validation rows. */
export const depth = z.object({
  layer: z.string(),
  shape: z.array(z.int()),
  chosen: z.boolean(),
  /** On the evaluation's own rows and OOD sets. */
  metrics: z.array(metric),
});
export type Depth = z.infer<typeof depth>;

/** What one threshold on the error score accepts of the calibration rows, and how many of those are wrong. */
export const rung = z.object({ threshold: z.number(), accepted: z.int(), wrong: z.int() });
export type Rung = z.infer<typeof rung>;

export const evaluationSummary = z.object({
  rows: z.int(),
  /** How many groups the rows come in. Null if they are independent. */
  groups: z.int().nullable(),
  /** From the lowest threshold. Null unless a classifier's calibration rows were predicted. */
  ladder: z.array(rung).nullable(),
  /** How many of the rows the version was trained or stopped on. */
  fittedRows: z.int(),
  operatingPoint,
  /** Null with too few calibration rows for the rate. */
  thresholds: thresholds.nullable(),
  metrics: z.array(metric),
  curves,
  examples: z.array(example),
  /** From the shallowest. Empty unless the run was a sweep. */
  depths: z.array(depth).default([]),
  warnings: z.array(z.string()).default([]),
});
export type EvaluationSummary = z.infer<typeof evaluationSummary>;
