import { flatten, scope, tf, toTensor } from '@credence/compute';
import {
  checkInputSize,
  pickRows,
  rowSize,
  seededRandom,
  type FloatArray,
} from '@credence/contracts';

import type { Labelled } from './one-hot.ts';

// Chawla et al., "SMOTE: Synthetic Minority Over-sampling Technique", 2002.

const NEIGHBOURS = 5;
/** Neighbours are sought within random groups of at most this many rows, which keeps the cost linear. */
const GROUP_ROWS = 8192;

/** Brings each class up to the size of the largest, with points between a row and one of its neighbours. */
export function smote({ inputs, labels }: Labelled, seed: number): Labelled {
  const random = seededRandom(seed);
  const classes = [...Map.groupBy(labels.keys(), (row) => labels[row]!)];
  const largest = Math.max(...classes.map(([, rows]) => rows.length));
  const shape = [largest * classes.length, ...inputs.shape.slice(1)];
  checkInputSize('The oversampled training split', shape);

  const size = rowSize(inputs);
  const balanced = {
    inputs: { shape, values: new Float32Array(shape[0]! * size) },
    labels: new Int32Array(shape[0]!),
  };
  balanced.inputs.values.set(inputs.values);
  balanced.labels.set(labels);
  let next = labels.length;
  for (const [label, rows] of classes) {
    if (rows.length === largest) continue;
    const groups = Math.ceil(rows.length / GROUP_ROWS);
    const neighbourhoods = [...Map.groupBy(rows, (_, i) => i % groups).values()].flatMap((group) =>
      nearest(inputs, group),
    );
    for (let made = rows.length; made < largest; made++, next++) {
      const { row, neighbours } = neighbourhoods[random.below(rows.length)]!;
      // A class of one row can only repeat it.
      const other = neighbours[random.below(neighbours.length)] ?? row;
      const share = random.uniform();
      for (let i = 0; i < size; i++)
        balanced.inputs.values[next * size + i] =
          (1 - share) * inputs.values[row * size + i]! + share * inputs.values[other * size + i]!;
      balanced.labels[next] = label;
    }
  }
  return balanced;
}

function nearest(inputs: FloatArray, rows: number[]): { row: number; neighbours: number[] }[] {
  using _tensors = scope();
  const x = flatten(toTensor(pickRows(inputs, rows)));
  // -‖a - b‖² / 2, less a term that is the same for every b.
  const closeness = tf.sub(tf.matMul(x, x, false, true), tf.div(tf.sum(tf.square(x), 1), 2));
  const closest = tf
    .topk(closeness, Math.min(NEIGHBOURS + 1, rows.length))
    .indices.arraySync() as number[][];
  return rows.map((row, i) => ({
    row,
    neighbours: closest[i]!.filter((j) => j !== i)
      .slice(0, NEIGHBOURS)
      .map((j) => rows[j]!),
  }));
}
