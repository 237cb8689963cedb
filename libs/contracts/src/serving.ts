import { z } from 'zod';

import type { Refusal } from './errors.ts';
import { operatingPoint, thresholds, type Example, type Verdict } from './evaluations.ts';

/** `abstentionThreshold` takes the place of the threshold for `ambiguous`. */
export const servedPoint = operatingPoint.extend({
  abstentionThreshold: z.number().nullable().default(null),
});
export type ServedPoint = z.infer<typeof servedPoint>;

/** What a version says of one row or image. What its task lacks is absent. */
export interface Answer {
  /** A class, a number, or an enlarged image as a PNG data URL. */
  prediction: string | number;
  probabilities?: Record<string, number> | undefined;
  scores: Record<string, number>;
  /** These three are null with too few calibration rows. */
  verdict: Verdict | null;
  conformalSet?: string[] | null | undefined;
  interval?: { low: number; high: number } | null | undefined;
  /** Each column's share of the blame. */
  explanation?: Record<string, number> | undefined;
  heatMap?: string | undefined;
  /** Only online. */
  reconstructions?: Example['reconstructions'] | undefined;
}

/** What holds for all of a version's answers at one operating point. */
export const standing = z.object({
  thresholds: thresholds.nullable(),
  /** How many of the calibration rows would be called unfamiliar. */
  calibrated: z.object({ rows: z.int(), unfamiliar: z.int() }),
  /** The kind that is given on request. Null if there is none. */
  explanation: z.string().nullable(),
  warnings: z.array(z.string()),
});
export type Standing = z.infer<typeof standing>;

/** Sums over some answers, from which no row can be told. Two of them add. */
export const tally = z.object({
  rows: z.int(),
  accept: z.int(),
  ambiguous: z.int(),
  unfamiliar: z.int(),
  sums: z.record(z.string(), z.number()),
  squares: z.record(z.string(), z.number()),
  /** Each column's shares of the blame, over the unfamiliar rows. */
  blame: z.record(z.string(), z.number()),
});
export type Tally = z.infer<typeof tally>;

/** From the shortest. Both databases' `date_trunc` takes these names. */
export const period = z.enum(['minute', 'hour', 'day', 'week', 'month', 'year']);
export type Period = z.infer<typeof period>;

export const departure = z.enum(['above', 'below']);
export type Departure = z.infer<typeof departure>;

/** A tally as it is shown. The shares are null if there are no verdicts. */
export const trafficSummary = z.object({
  rows: z.int(),
  accept: z.number().nullable(),
  ambiguous: z.number().nullable(),
  unfamiliar: z.number().nullable(),
  /** The share of the calibration rows that is unfamiliar. */
  expected: z.number().nullable(),
  departure: departure.nullable(),
  drivers: z.array(z.object({ name: z.string(), share: z.number() })),
  scores: z.array(z.object({ name: z.string(), mean: z.number(), sd: z.number() })),
});
export type TrafficSummary = z.infer<typeof trafficSummary>;

export const resultFormat = z.enum(['csv', 'parquet', 'json']);
export type ResultFormat = z.infer<typeof resultFormat>;

const optional = z.string().max(1000).nullable().default(null);

/** How to score a file. A column is a name or, failing that, a position counted from 1. */
export const scoringOptions = z.object({
  format: resultFormat,
  explain: z.boolean().default(false),
  id: optional,
  time: optional,
  period: period.nullable().default(null),
  sheet: optional,
  /** What messages call the file. */
  name: z.string().max(1000).default('The file'),
});
export type ScoringOptions = z.infer<typeof scoringOptions>;

export const scoringSummary = standing.omit({ calibrated: true }).extend({
  /** Those that could not be scored too. */
  rows: z.int(),
  badRows: z.int(),
  /** The first few of those. Rows count from 1, without the header or blank lines. */
  faults: z.array(z.object({ row: z.int(), message: z.string() })),
  overall: trafficSummary,
  period: period.nullable(),
  series: z.array(trafficSummary.extend({ start: z.iso.datetime() })),
});
export type ScoringSummary = z.infer<typeof scoringSummary>;

// Between the API and an inference process. Both ends are ours, and a request cannot wait for a check of each.

/** One request's rows, or its images in base64. */
export type Question = { rows: Record<string, unknown>[] } | { images: string[] };

export interface Questions {
  sha256: string;
  /** The bundle's file. It is sent only after the reply `cold`. */
  bundle?: string;
  point: ServedPoint;
  explain: boolean;
  questions: Question[];
}

export interface Answered {
  /** For each question. */
  results: (Answer[] | Refusal)[];
  standing: Standing;
  tally: Tally;
}

export type Reply = Answered | Refusal | 'cold';
