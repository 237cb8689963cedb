/** A tensor as plain data, in row-major order. */
export interface FloatArray {
  shape: number[];
  values: Float32Array;
}

export type NamedArrays = Record<string, FloatArray>;
