import { z } from 'zod';

/** The options that every trained method shares. */
export const trainingOptions = z.object({
  epochs: z
    .int()
    .min(1)
    .max(10_000)
    .default(30)
    .describe('The most passes over the training rows.'),
  batchSize: z
    .int()
    .min(0)
    .max(65_536)
    .default(0)
    .describe('Rows in a step. 0 picks 128, or fewer if that gives under 32 steps an epoch.'),
  learningRate: z
    .number()
    .positive()
    .default(0.01)
    .describe("Adam's peak rate, reached after a short warm-up and then lowered along a cosine."),
  patience: z
    .int()
    .min(0)
    .default(10)
    .describe('Stop after this many epochs with no better validation loss. 0 never stops early.'),
});
export type TrainingOptions = z.infer<typeof trainingOptions>;
