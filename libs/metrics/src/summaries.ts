/** How many times each row occurs in a resample. All ones gives the data itself. */
export type Counts = Int32Array & { total: number };

export const eachOnce = (rows: number): Counts =>
  Object.assign(new Int32Array(rows).fill(1), { total: rows });

/** 1 if two whole numbers differ, else 0, with no branch to mispredict. */
export const differ = (a: number, b: number): number => 1 - (Math.clz32(a ^ b) >> 5);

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

/** Interpolates linearly between sorted values, or between the values of sorted rows. */
export function quantile(
  sorted: ArrayLike<number>,
  share: number,
  valueOf = (item: number): number => item,
): number {
  const position = share * (sorted.length - 1);
  const below = valueOf(sorted[Math.floor(position)]!);
  return below + (position % 1) * (valueOf(sorted[Math.ceil(position)]!) - below);
}

/** How many of some sorted values pass a test that only the first ones do, by bisection. */
export function countLeading(sorted: ArrayLike<number>, test: (value: number) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
