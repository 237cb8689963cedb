import { z } from 'zod';

import { task } from './datasets.ts';

export const methodOptions = z.record(z.string(), z.json());
export type MethodOptions = z.infer<typeof methodOptions>;

/** What a bundle says of itself. */
export const manifest = z.object({
  format: z.literal(1),
  method: z.string(),
  task,
  options: methodOptions,
  seed: z.int(),
  label: z.string(),
  classes: z.array(z.string()),
  scores: z.array(z.string()),
  errorScore: z.string(),
  oodScore: z.string(),
});
export type Manifest = z.infer<typeof manifest>;
