import type { Samples } from '@credence/compute';
import type { FloatArray } from '@credence/contracts';

export interface Labelled {
  inputs: FloatArray;
  labels: Int32Array;
}

export function oneHot({ inputs, labels }: Labelled, classes: number): Samples {
  const values = new Float32Array(labels.length * classes);
  for (const [row, label] of labels.entries()) values[row * classes + label] = 1;
  return { inputs, targets: { shape: [labels.length, classes], values } };
}

export function fromOneHot({ inputs, targets: { shape, values } }: Samples): Labelled {
  const [rows, classes] = shape as [number, number];
  const labels = new Int32Array(rows).map((_, row) => values.indexOf(1, row * classes) % classes);
  return { inputs, labels };
}
