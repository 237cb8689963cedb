import type { Column, FloatArray } from '@credence/contracts';
import { z } from 'zod';

import { categoryFinder, countValues, joinSpellings } from './categories.ts';
import { isMissing, type ColumnValues } from './cells.ts';

/** A text column's commonest values get an input each. */
export const MOST_CATEGORIES = 100;
/** In standard deviations. */
const LINEAR_WITHIN = 2;

const shared = {
  name: z.string(),
  /** Whether training saw missing values. If so, a last input marks them. */
  flagsMissing: z.boolean(),
};

const feature = z.discriminatedUnion('type', [
  /** One input. A missing value becomes the mean. `scale` is the standard deviation. */
  z.object({
    type: z.literal('number'),
    ...shared,
    mean: z.number(),
    scale: z.number(),
    /** Absent in bundles of format 1. A continuous column has more than two values. */
    range: z.object({ min: z.number(), width: z.number(), continuous: z.boolean() }).optional(),
  }),
  /** An input per category, then one for any other value, so that an unseen one stands out. */
  z.object({ type: z.literal('text'), ...shared, categories: z.array(z.string()) }),
]);
export type Feature = z.infer<typeof feature>;

export const preprocessing = z.object({
  /** Empty for images. */
  features: z.array(feature),
  /**
   * `min-max` brings the training values to [0, 1], and gives a text column one input: its category's number.
   * `none` leaves numbers as they are, and gives a text column an input for each category and no other.
   */
  scaling: z.enum(['standard', 'min-max', 'none']).default('standard'),
  /** The height, width and channels to which images are brought. Null for a table. */
  image: z.tuple([z.int(), z.int(), z.int()]).nullable().default(null),
  /** For super-resolution, which reads images at their own size. `image` is then a patch to train on. */
  upscale: z
    .object({
      factor: z.int(),
      /** Whether the network keeps the size, and so is given the small image enlarged. */
      enlargesFirst: z.boolean(),
      /** The network reads only sides that this divides. */
      multiple: z.int(),
    })
    .nullable()
    .default(null),
});
export type Preprocessing = z.infer<typeof preprocessing>;

/** @param cells The training split of each column. */
export function fitPreprocessing(
  columns: Pick<Column, 'name'>[],
  cells: ColumnValues[],
  scaling: Preprocessing['scaling'] = 'standard',
): Preprocessing {
  const features = columns.map(({ name }, i): Feature => {
    const values = cells[i]!;
    if (Array.isArray(values)) {
      const categories = joinSpellings(countValues(values))
        .slice(0, MOST_CATEGORIES)
        .map((each) => each.name);
      return { type: 'text', name, flagsMissing: values.includes(null), categories };
    }
    const flagsMissing = values.includes(NaN);
    const present = flagsMissing ? values.filter((value) => !Number.isNaN(value)) : values;
    return {
      type: 'number',
      name,
      flagsMissing,
      ...meanAndScale(present),
      range: rangeOf(present),
    };
  });
  return { features, scaling, image: null, upscale: null };
}

function rangeOf(values: Float64Array): { min: number; width: number; continuous: boolean } {
  let [min = 0, max = min] = values.subarray(0, 1);
  for (const value of values) {
    if (value < min) min = value;
    else if (value > max) max = value;
  }
  return {
    min,
    width: max - min || 1,
    continuous: values.some((value) => value > min && value < max),
  };
}

export function meanAndScale(values: Float64Array): { mean: number; scale: number } {
  // Tested exactly: rounding would give a constant a tiny deviation, and blow up any other value.
  if (values.every((value) => value === values[0])) return { mean: values[0] ?? 0, scale: 1 };
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  return { mean, scale: Math.sqrt(variance) || 1 };
}

/**
 * Leaves ordinary values as they are, and lets extreme ones grow only as a logarithm. Squared errors
 * would otherwise be ruled by a rare value in a sparse column.
 */
function softenTails(value: number): number {
  const excess = Math.abs(value) - LINEAR_WITHIN;
  return excess > 0 ? Math.sign(value) * (LINEAR_WITHIN + Math.log1p(excess)) : value;
}

/** How many inputs each feature has. */
export const widthsOf = ({ features, scaling }: Preprocessing): number[] =>
  features.map(
    (each) =>
      (each.type === 'text' && scaling !== 'min-max'
        ? each.categories.length + Number(scaling === 'standard')
        : 1) + Number(each.flagsMissing),
  );

/** The shape of one encoded row. */
export const inputShapeOf = (reading: Preprocessing): number[] =>
  reading.image ?? [widthsOf(reading).reduce((sum, width) => sum + width, 0)];

/** For each input, the column or the pixel that it comes from. */
export function partsOf(reading: Preprocessing): Int32Array {
  if (!reading.image)
    return Int32Array.from(
      widthsOf(reading).flatMap((width, column) => Array.from({ length: width }, () => column)),
    );
  const [height, width, channels] = reading.image;
  return Int32Array.from({ length: height * width * channels }, (_, i) => Math.floor(i / channels));
}

/** Turns a column of cells for each feature into a network's input: [rows, inputs]. */
export function encoderOf(reading: Preprocessing): (cells: ColumnValues[]) => FloatArray {
  const widths = widthsOf(reading);
  const [width] = inputShapeOf(reading) as [number];
  const writers = reading.features.map((each) =>
    each.type === 'number'
      ? numberWriter(each, reading.scaling)
      : categoryWriter(each, reading.scaling),
  );
  return (cells) => {
    const rows = cells[0]!.length;
    const values = new Float32Array(rows * width);
    let offset = 0;
    for (const [i, { flagsMissing }] of reading.features.entries()) {
      const column = cells[i]!;
      writers[i]!(column, values.subarray(offset), width);
      offset += widths[i]!;
      if (!flagsMissing) continue;
      for (let row = 0; row < rows; row++)
        if (isMissing(column[row])) values[row * width + offset - 1] = 1;
    }
    return { shape: [rows, width], values };
  };
}

export const encode = (reading: Preprocessing, cells: ColumnValues[]): FloatArray =>
  encoderOf(reading)(cells);

/** Writes a row's inputs from `values[row * stride]` on. */
type Writer = (column: ColumnValues, values: Float32Array, stride: number) => void;

function numberWriter(
  { mean, scale, range }: Extract<Feature, { type: 'number' }>,
  scaling: Preprocessing['scaling'],
): Writer {
  const [origin, unit] = scaling === 'min-max' ? [range!.min, range!.width] : [mean, scale];
  const raw = scaling === 'none';
  return (column, values, stride) => {
    const numbers = Array.isArray(column)
      ? Float64Array.from(column, (cell) => Number(cell ?? NaN))
      : column;
    for (let row = 0; row < numbers.length; row++) {
      const value = Number.isNaN(numbers[row]) ? mean : numbers[row]!;
      values[row * stride] = raw ? value : softenTails((value - origin) / unit);
    }
  };
}

function categoryWriter(
  { categories, flagsMissing }: Extract<Feature, { type: 'text' }>,
  scaling: Preprocessing['scaling'],
): Writer {
  const find = categoryFinder(categories);
  return (column, values, stride) => {
    for (let row = 0; row < column.length; row++) {
      const missing = isMissing(column[row]);
      // With no flag of its own, a missing category counts as an unseen one.
      if (missing && flagsMissing) continue;
      const found = missing ? -1 : find(column[row]!);
      if (found === -1 && scaling === 'none') continue;
      const category = found === -1 ? categories.length : found;
      if (scaling === 'min-max')
        values[row * stride] = category / Math.max(1, categories.length - 1);
      else values[row * stride + category] = 1;
    }
  };
}
