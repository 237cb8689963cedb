import type { Column, FloatArray } from '@credence/contracts';
import { z } from 'zod';

import { categoryFinder, countValues, joinSpellings } from './categories.ts';
import { isMissing, type ColumnValues } from './scan.ts';

/** A text column's commonest values get an input each. */
const MOST_CATEGORIES = 100;
/** In standard deviations. */
const LINEAR_WITHIN = 2;

const shared = {
  name: z.string(),
  /** Whether training saw missing values. If so, a last input marks them. */
  flagsMissing: z.boolean(),
};

const feature = z.discriminatedUnion('type', [
  /** One input, standardised. A missing value becomes the mean. */
  z.object({ type: z.literal('number'), ...shared, mean: z.number(), scale: z.number() }),
  /** An input per category, then one for any other value, so that an unseen one stands out. */
  z.object({ type: z.literal('text'), ...shared, categories: z.array(z.string()) }),
]);
export type Feature = z.infer<typeof feature>;

export const preprocessing = z.object({ features: z.array(feature) });
export type Preprocessing = z.infer<typeof preprocessing>;

/** @param cells The training split of each column. */
export function fitPreprocessing(
  columns: Pick<Column, 'name'>[],
  cells: ColumnValues[],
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
    return { type: 'number', name, flagsMissing, ...meanAndScale(present) };
  });
  return { features };
}

function meanAndScale(values: Float64Array): { mean: number; scale: number } {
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

const widthOf = (each: Feature): number =>
  (each.type === 'number' ? 1 : each.categories.length + 1) + Number(each.flagsMissing);

/** Turns a column of cells for each feature into a network's input: [rows, inputs]. */
export function encode({ features }: Preprocessing, cells: ColumnValues[]): FloatArray {
  const rows = cells[0]!.length;
  const width = features.reduce((sum, each) => sum + widthOf(each), 0);
  const values = new Float32Array(rows * width);
  let offset = 0;
  for (const [i, each] of features.entries()) {
    const find = categoryFinder(each.type === 'text' ? each.categories : []);
    const last = widthOf(each) - 1;
    for (let row = 0, at = offset; row < rows; row++, at += width) {
      const cell = cells[i]![row]!;
      if (isMissing(cell)) {
        // With no flag of its own, a missing category counts as an unseen one.
        if (each.flagsMissing || each.type === 'text') values[at + last] = 1;
      } else if (each.type === 'number') {
        values[at] = softenTails((Number(cell) - each.mean) / each.scale);
      } else {
        const category = find(cell);
        values[at + (category === -1 ? each.categories.length : category)] = 1;
      }
    }
    offset += last + 1;
  }
  return { shape: [rows, width], values };
}
