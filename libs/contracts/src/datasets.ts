import { z } from 'zod';

export const SPLITS = ['train', 'validation', 'calibration', 'test'] as const;
export type Split = (typeof SPLITS)[number];

export const task = z.enum(['classification', 'regression', 'super-resolution']);
export type Task = z.infer<typeof task>;

const text = z
  .string()
  .max(1000)
  .refine((value) => !value.includes('\0'), 'Has a NUL character');
const optional = text.nullable().default(null);
/** In one order, so that equal options compare as equal. */
const set = z
  .array(text)
  .default([])
  .overwrite((values) => [...new Set(values)].toSorted());

/** How to read a user's data. A column is a name or, failing that, a position counted from 1. */
export const datasetOptions = z.object({
  label: optional,
  task: task.nullable().default(null),
  drop: set,
  keep: set,
  group: optional,
  time: optional,
  /** Classes or groups to move to a dataset of their own. */
  holdOut: set,
  sheet: optional,
});
export type DatasetOptions = z.infer<typeof datasetOptions>;

export const column = z.object({
  name: z.string(),
  type: z.enum(['number', 'text']),
  /** Ignored columns are stored too: a model trained on other data may need them. */
  role: z.enum(['feature', 'label', 'ignored']),
  missing: z.int(),
  min: z.number().nullable(),
  max: z.number().nullable(),
  /** Shares of the values in equal bins from `min` to `max`. Empty for text. */
  histogram: z.array(z.number()),
  /** Empty for numbers. */
  commonest: z.array(z.object({ value: z.string(), share: z.number() })),
});
export type Column = z.infer<typeof column>;

const images = z.object({
  /** The largest that are stored. */
  width: z.int(),
  height: z.int(),
  channels: z.int(),
  /** For super-resolution: how many times smaller the small versions are, if there are any. */
  scale: z.int().nullable(),
  /** PNG data URLs, one for each of `sampleRows`. */
  thumbnails: z.array(z.string()),
});

export const splitRule = z.enum(['random', 'stratified', 'file', 'group', 'time']);

export const profile = z.object({
  rows: z.int(),
  /** Null for unlabelled data. */
  task: task.nullable(),
  /** In the file's order. */
  columns: z.array(column),
  /** The position of the id column that keys the rows, if there is one. */
  keyColumn: z.int().nullable(),
  classes: z.array(z.object({ name: z.string(), rows: z.int() })),
  splits: z.record(z.enum(SPLITS), z.int()),
  splitRule,
  sampleRows: z.array(z.array(z.string().nullable())),
  /** Null for a table. */
  images: images.nullable(),
  warnings: z.array(z.string()),
});
export type Profile = z.infer<typeof profile>;

/** An upload's first rows. `label` is the column that the layout of its files makes the label. */
export const preview = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string().nullable())),
  label: z.string().nullable(),
  images: z.boolean(),
  warnings: z.array(z.string()),
});
export type Preview = z.infer<typeof preview>;

export const heldOutName = (dataset: string): string => `${dataset}-held-out`;
