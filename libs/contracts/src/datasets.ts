import { z } from 'zod';

export const SPLITS = ['train', 'validation', 'calibration', 'test'] as const;
export type Split = (typeof SPLITS)[number];

export const task = z.enum(['classification', 'regression']);
export type Task = z.infer<typeof task>;

const columnName = z
  .string()
  .max(1000)
  .refine((name) => !name.includes('\0'), 'Has a NUL character');

/** How to read a table. A column is a name or, failing that, a position counted from 1. */
export const tableOptions = z.object({
  label: columnName.nullable().default(null),
  task: task.nullable().default(null),
  drop: z.array(columnName).default([]),
  keep: z.array(columnName).default([]),
});
export type TableOptions = z.infer<typeof tableOptions>;

export const column = z.object({
  name: z.string(),
  type: z.enum(['number', 'text']),
  /** Ignored columns are stored too: a model trained on other data may need them. */
  role: z.enum(['feature', 'label', 'ignored']),
  missing: z.int(),
});
export type Column = z.infer<typeof column>;

export const profile = z.object({
  rows: z.int(),
  /** Null for unlabelled data. */
  task: task.nullable(),
  /** In the file's order. */
  columns: z.array(column),
  classes: z.array(z.object({ name: z.string(), rows: z.int() })),
  splits: z.record(z.enum(SPLITS), z.int()),
  warnings: z.array(z.string()),
});
export type Profile = z.infer<typeof profile>;
