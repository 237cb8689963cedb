import { z } from 'zod';

import { task } from './datasets.ts';

export const methodOptions = z.record(z.string(), z.json());
export type MethodOptions = z.infer<typeof methodOptions>;

const stage = { method: z.string(), options: methodOptions };

/** What a bundle says of itself. */
export const manifest = z.object({
  format: z.literal([1, 2, 3]),
  ...stage,
  /** The versions that it is built on, from the one that was trained. Its bundle holds them all. */
  bases: z.array(z.object({ reference: z.string(), ...stage })).default([]),
  task,
  seed: z.int(),
  label: z.string(),
  /** Empty unless it classifies. */
  classes: z.array(z.string()),
  /** For regression: the network's output counts standard deviations from the labels' mean. */
  target: z.object({ mean: z.number(), scale: z.number() }).nullable().default(null),
  /** Whether it was trained elsewhere, perhaps on the rows that calibrate and measure it. */
  conditional: z.boolean().default(false),
  /** The layers at which it can be cut, from the input on, each with the shape of one row. */
  cuts: z.array(z.object({ name: z.string(), shape: z.array(z.int()) })).default([]),
  scores: z.array(z.string()),
  errorScore: z.string(),
  oodScore: z.string(),
  /** The first is the default. */
  explanations: z.array(z.string()).default([]),
});
export type Manifest = z.infer<typeof manifest>;
