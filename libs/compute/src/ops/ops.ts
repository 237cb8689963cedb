import type { Tensor } from '@tensorflow/tfjs';

import { tf } from '../tf.ts';
import { trainingBatchNorm } from './batch-norm.ts';
import { uniformFromPhilox } from './philox.ts';

/** Ops in plain tfjs, for any backend. The native entry replaces each with one that gives the same results. */
export const ops = {
  /** Rows of `table`. No gradient. */
  gatherRows: (table: Tensor, rows: Tensor): Tensor => tf.gather(table, rows),
  broadcastTo: (x: Tensor, shape: number[]): Tensor => tf.broadcastTo(x, shape),
  /** Adds a vector along the last axis. */
  biasAdd: (x: Tensor, bias: Tensor): Tensor => tf.add(x, bias),
  randomUniform: uniformFromPhilox,
  /** The same, in the shape of one row of `x`. */
  randomRow: (x: Tensor, key: Tensor, stream: number): Tensor =>
    uniformFromPhilox([1, ...x.shape.slice(1)], key, stream),
  trainingBatchNorm,
};
export type Ops = typeof ops;
