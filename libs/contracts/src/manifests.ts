import { z } from 'zod';

import { task } from './datasets.ts';

export const methodOptions = z.record(z.string(), z.json());
export type MethodOptions = z.infer<typeof methodOptions>;

const stage = { method: z.string(), options: methodOptions };

/** What a bundle says of itself. */
export const manifest = z.object({
  format: z.literal([1, 2]),
  ...stage,
  /** The versions that it is built on, from the one that was trained. Its bundle holds them all. */
  bases: z.array(z.object({ reference: z.string(), ...stage })).default([]),
  task,
  seed: z.int(),
  label: z.string(),
  classes: z.array(z.string()),
  scores: z.array(z.string()),
  errorScore: z.string(),
  oodScore: z.string(),
  /** The first is the default. */
  explanations: z.array(z.string()).default([]),
});
export type Manifest = z.infer<typeof manifest>;
