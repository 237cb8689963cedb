import { normals } from './tables.ts';

/** Rows of normal noise whose mean depends on their class, with one-hot targets. */
export function samples(rows: number, features: number, classes: number, seed = 1) {
  const normal = normals(seed);
  const classOf = (index: number, width: number) => Math.floor(index / width) % classes;
  const inputs = Float32Array.from(
    { length: rows * features },
    (_, i) => normal() + 2 * Number(classOf(i, features) === (i % features) % classes),
  );
  const targets = Float32Array.from({ length: rows * classes }, (_, i) =>
    Number(classOf(i, classes) === i % classes),
  );
  return {
    inputs: { shape: [rows, features], values: inputs },
    targets: { shape: [rows, classes], values: targets },
  };
}

/** The largest difference between two lists of numbers; NaN if they differ in length or are empty. */
export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length || a.length === 0) return NaN;
  return Array.from(a, (value, i) => Math.abs(value - b[i])).reduce((most, gap) =>
    Math.max(most, gap),
  );
}

export const flatten = (arrays) => Object.values(arrays).flatMap(({ values }) => [...values]);
