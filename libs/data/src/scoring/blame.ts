import { categoryFinder } from '../categories.ts';
import { isMissing, type ColumnValues } from '../cells.ts';
import { MOST_CATEGORIES, type Preprocessing } from '../preprocessing.ts';

/** What an unseen category counts as, in standard deviations. */
const UNSEEN = 4;
/** Keeps the square within a float32. */
const FURTHEST = 1e9;

/** Shares a row's blame among its columns. With no explanation of the model's, `departure` stands in. */
export interface Blamer {
  /** @param explained [rows, columns], which it overwrites. */
  sharesOf(cells: ColumnValues[], explained?: Float32Array): Float32Array;
  /** A model spreads one wild value's blame over its neighbours, and `departure` sees no column with another. This is their mean. */
  driversOf(cells: ColumnValues[], rows: number[], explained?: Float32Array): Float32Array;
}

export function blamerOf({ features }: Preprocessing): Blamer {
  const width = features.length;
  const numbers = features.flatMap((each, column) =>
    each.type === 'number' ? { column, mean: each.mean, scale: each.scale } : [],
  );
  // A column with as many categories as are kept had others in training too.
  const texts = features.flatMap((each, column) =>
    each.type === 'text' && each.categories.length < MOST_CATEGORIES
      ? { column, find: categoryFinder(each.categories) }
      : [],
  );

  /** Each cell's squared distance from its column's training values. */
  function depart(cells: ColumnValues[], row: number, values: Float32Array, at: number): void {
    for (const { column, mean, scale } of numbers) {
      const cell = cells[column]![row];
      if (isMissing(cell)) continue;
      const distance = Math.min(FURTHEST, Math.abs(Number(cell) - mean) / scale);
      values[at + column] = distance * distance;
    }
  }

  /** An unseen category meets weights that were never trained, which upsets every column. It gets as much as all of them. */
  function share(
    cells: ColumnValues[],
    row: number,
    values: Float32Array,
    at: number,
    least: number,
  ): void {
    let total = 0;
    for (let i = at; i < at + width; i++) total += values[i]!;
    const extra = Math.max(total, least);
    for (let i = 0; i < texts.length; i++) {
      const { column, find } = texts[i]!;
      const cell = cells[column]![row] as string | null;
      if (cell === null || find(cell) !== -1) continue;
      values[at + column]! += extra;
      total += extra;
    }
    const unit = 1 / (total || 1);
    for (let i = at; i < at + width; i++) values[i]! *= unit;
  }

  function sharesOf(cells: ColumnValues[], explained?: Float32Array): Float32Array {
    const values = explained ?? new Float32Array(cells[0]!.length * width);
    for (let row = 0, at = 0; at < values.length; row++, at += width) {
      if (!explained) depart(cells, row, values, at);
      share(cells, row, values, at, explained ? 0 : UNSEEN ** 2);
    }
    return values;
  }

  return {
    sharesOf,
    driversOf(cells, rows, explained) {
      const chosen = cells.map((column) => pick(column, rows));
      const values = sharesOf(chosen);
      if (!explained) return values;
      const own = sharesOf(chosen, explained);
      for (let i = 0; i < values.length; i++) values[i] = (values[i]! + own[i]!) / 2;
      return values;
    },
  };
}

const pick = (column: ColumnValues, rows: number[]): ColumnValues =>
  Array.isArray(column)
    ? rows.map((row) => column[row]!)
    : new Float64Array(rows.map((row) => column[row]!));
