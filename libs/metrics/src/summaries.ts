/** How many times each row occurs in a resample. All ones gives the data itself. */
export type Counts = Int32Array & { total: number };

export const eachOnce = (rows: number): Counts =>
  Object.assign(new Int32Array(rows).fill(1), { total: rows });

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i]!;
  return total;
}

export function mean(values: Float64Array, counts: Counts): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += counts[i]! * values[i]!;
  return total / counts.total;
}

export function sumOver(rows: Int32Array, values: Float64Array, counts: Counts): number {
  let total = 0;
  for (let i = 0; i < rows.length; i++) total += counts[rows[i]!]! * values[rows[i]!]!;
  return total;
}

export function varianceOf(values: Float64Array): number {
  // Tested exactly: rounding would give a constant a tiny variance.
  if (values.every((value) => value === values[0])) return 0;
  const centre = sum(values) / values.length;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i]! - centre) ** 2;
  return squares / values.length;
}

/** Interpolates linearly between sorted values. */
export function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (position % 1) * (sorted[Math.ceil(position)]! - below);
}

export function rowsWhere(rows: number, test: (row: number) => boolean): Int32Array {
  const found = new Int32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (test(row)) found[count++] = row;
  return found.subarray(0, count);
}

/** @param chosen In order. */
export function otherRows(rows: number, chosen: Int32Array): Int32Array {
  const others = new Int32Array(rows - chosen.length);
  for (let row = 0, met = 0; row < rows; row++)
    if (met < chosen.length && chosen[met] === row) met++;
    else others[row - met] = row;
  return others;
}
