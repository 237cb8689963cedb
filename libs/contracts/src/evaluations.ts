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

export const riskCoverageCurve = z.object({
  score: z.string(),
  coverage: z.array(z.number()),
  risk: z.array(z.number()),
});
export type RiskCoverageCurve = z.infer<typeof riskCoverageCurve>;

/** Shares of rows per bin. The outer bins also hold the rows beyond them. */
export const scoreHistogram = z.object({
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

export const operatingPoint = z.object({ falseAlarmRate: z.number(), alpha: z.number() });
export type OperatingPoint = z.infer<typeof operatingPoint>;

export const DEFAULT_OPERATING_POINT: OperatingPoint = { falseAlarmRate: 0.05, alpha: 0.05 };

export const evaluationSummary = z.object({
  rows: z.int(),
  /** How many of the rows the version was trained or stopped on. */
  fittedRows: z.int(),
  operatingPoint,
  metrics: z.array(metric),
  curves,
});
export type EvaluationSummary = z.infer<typeof evaluationSummary>;
