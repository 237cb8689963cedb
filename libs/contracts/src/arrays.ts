/** A tensor as plain data, in row-major order. */
export interface FloatArray {
  shape: number[];
  values: Float32Array;
}

export type NamedArrays = Record<string, FloatArray>;

/** How many values one row has. */
export const rowSize = ({ shape }: Pick<FloatArray, 'shape'>): number =>
  shape.slice(1).reduce((product, size) => product * size, 1);

/** A view of the rows from `start` up to `end`. */
export function sliceRows(array: FloatArray, start: number, end: number): FloatArray {
  const [rows = 0, ...row] = array.shape;
  const size = rowSize(array);
  return {
    shape: [Math.min(end, rows) - start, ...row],
    values: array.values.subarray(start * size, end * size),
  };
}

/** A copy of these rows, in this order. */
export function pickRows(array: FloatArray, rows: ArrayLike<number>): FloatArray {
  const size = rowSize(array);
  const values = new Float32Array(rows.length * size);
  for (let i = 0; i < rows.length; i++)
    values.set(array.values.subarray(rows[i]! * size, (rows[i]! + 1) * size), i * size);
  return { shape: [rows.length, ...array.shape.slice(1)], values };
}

/** Arrays of one shape, as one with a new first axis. */
export function stackRows(arrays: Float32Array[], shape: number[]): FloatArray {
  const values = new Float32Array(arrays.length * arrays[0]!.length);
  for (const [i, array] of arrays.entries()) values.set(array, i * array.length);
  return { shape: [arrays.length, ...shape], values };
}
