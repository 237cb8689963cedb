import { badInput, LIMITS, matchNames, quote, type Question } from '@credence/contracts';

import type { ColumnValues } from '../cells.ts';
import type { Feature, Preprocessing } from '../preprocessing.ts';
import { MISSING_MARKS, MISSING_NUMBER_MARKS, POINT_NUMBER } from '../typing/spellings.ts';
import type { Inputs } from './answers.ts';

// The rows and images of an online request, read as a file's would be.

const NUMBER = new RegExp(`^(${POINT_NUMBER})$`);

export const notANumber = (column: string, text: string): string =>
  `Column ${quote(column)} has ${quote(text)}, which is not a number.`;

function cellOf({ name, type }: Feature, value: unknown, row: number): string | number | null {
  if (value === null) return null;
  if (typeof value === 'object')
    throw badInput(
      `Row ${row + 1}: Column ${quote(name)} has a list or an object, and needs one plain value.`,
    );
  if (type === 'number' && typeof value !== 'string') return Number(value);
  const text = `${value as string | number | boolean}`.trim().normalize();
  if (MISSING_MARKS.includes(text.toLowerCase())) return null;
  if (type === 'text') return text;
  if (MISSING_NUMBER_MARKS.includes(text.toLowerCase())) return null;
  // Number() refuses a comma, which in one cell alone may mark decimals or thousands.
  if (NUMBER.test(text) && !Number.isNaN(Number(text))) return Number(text);
  throw badInput(`Row ${row + 1}: ${notANumber(name, text)}`);
}

function cellsOf(features: Feature[], rows: Record<string, unknown>[]): ColumnValues[] {
  const table = rows.map((row, i) => {
    if (features.every(({ name }) => Object.hasOwn(row, name)))
      return features.map(({ name }) => row[name]);
    const values = Object.values(row);
    const names = Object.keys(row).map((name) => name.trim().normalize());
    return matchNames(features, names, `Row ${i + 1}`).map((position) => values[position]);
  });
  return features.map((feature, i) => {
    const cells = table.map((values, row) => cellOf(feature, values[i], row));
    return feature.type === 'text'
      ? (cells as (string | null)[])
      : Float64Array.from(cells, (cell) => (cell as number | null) ?? NaN);
  });
}

export async function readQuestion(
  { features, image, upscale }: Preprocessing,
  question: Question,
): Promise<Inputs> {
  if ('rows' in question) {
    if (image) throw badInput('The model reads images. Give "images", and no "rows".');
    return { cells: cellsOf(features, question.rows) };
  }
  if (!image) throw badInput('The model reads a table. Give "rows", and no "images".');
  const { decodeImage } = await import('../sources/images/pixels.ts');
  const decoded = question.images.map((text, i) =>
    decodeImage(
      `Image ${i + 1}`,
      Buffer.from(text.replace(/^data:[^,]*,/, ''), 'base64'),
      upscale !== null,
      upscale ? LIMITS.requestPixels : LIMITS.pixels,
    ),
  );
  return { images: await Promise.all(decoded) };
}

/** Several requests' inputs, one after the other. */
export function joinInputs(all: [Inputs, ...Inputs[]]): Inputs {
  const [first] = all;
  if (all.length === 1) return first;
  if ('images' in first)
    return { images: (all as (typeof first)[]).flatMap(({ images }) => images) };
  return {
    cells: first.cells.map((column, i) => {
      const cells = (all as (typeof first)[]).flatMap((each) => [...each.cells[i]!]);
      return Array.isArray(column)
        ? (cells as (string | null)[])
        : new Float64Array(cells as number[]);
    }),
  };
}
