import { z } from 'zod';

import { badInput, quote } from './errors.ts';
import { LIMITS } from './limits.ts';

// Any value may be text, as `--set` gives it.

const numeric = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(
    (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
    schema,
  );

/** Commas part the items, except inside double quotes. */
const itemsOf = (text: string): string[] =>
  Array.from(
    text.matchAll(/\s*"([^"]*)"\s*(?=,|$)|[^,]+/g),
    ([all, quoted]) => quoted ?? all.trim(),
  );

const list = <Item>(item: z.ZodType<Item>, most: number): z.ZodType<Item[]> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? itemsOf(value) : [value].flat()),
    z.array(item).max(most),
  );

const name = z
  .union([z.string(), z.number(), z.boolean()])
  .transform(String)
  .refine((text) => !text.includes('\0'), 'Has a NUL character');
const [number, positive] = [numeric(z.float32()), numeric(z.float32().positive())];

/** How a model from elsewhere reads a dataset, and what its outputs mean. */
export const importOptions = z.object({
  scale: positive
    .default(1)
    .describe('The input is (value x scale - mean) / std. Pixels start in [0, 1].'),
  mean: list(number, LIMITS.columns)
    .default([0])
    .describe('One number, or one for each channel or column.'),
  std: list(positive, LIMITS.columns)
    .default([1])
    .describe('One number, or one for each channel or column.'),
  channels: z
    .enum(['rgb', 'bgr'])
    .default('rgb')
    .describe("rgb or bgr: the order of the model's colours, which mean and std follow."),
  size: list(numeric(z.int().min(1).max(4096)), 2)
    .default([])
    .describe(
      "The side, or height,width, for a model that takes any size. By default the dataset's, up to 224.",
    ),
  classes: list(name, LIMITS.classes)
    .default([])
    .describe("The class of each output. By default the dataset's classes, in natural order."),
  columns: list(name, LIMITS.columns)
    .default([])
    .describe(
      "The column of each input, or COLUMN_VALUE for a one-hot one. By default the dataset's features.",
    ),
  labelMean: number
    .default(0)
    .describe('For regression, the prediction is output x labelStd + labelMean.'),
  labelStd: positive.default(1).describe('See labelMean.'),
  factor: numeric(z.int().min(0).max(16))
    .default(0)
    .describe(
      "For a model that keeps the size, how much images are first enlarged. 0 picks the dataset's scale, or 4.",
    ),
});
export type ImportOptions = z.infer<typeof importOptions>;

export const DEFAULT_IMPORT_OPTIONS = importOptions.parse({});

/** Checks a user's options, as far as that needs no dataset, and fills in the defaults. */
export function parseImportOptions(given: Record<string, unknown>): ImportOptions {
  const names = Object.keys(importOptions.shape);
  const unknown = Object.keys(given).find((each) => !names.includes(each));
  if (unknown !== undefined)
    throw badInput(
      `An import has no option ${quote(unknown)}. Its options are: ${names.join(', ')}.`,
    );
  const result = importOptions.safeParse(given);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const option = String(path[0]);
  throw badInput(`Option ${option} cannot be ${quote(String(given[option]))}. ${message}.`);
}
