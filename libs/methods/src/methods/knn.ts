import { fromTensor, scope, tf, toTensor, type Tensor } from '@credence/compute';
import { sliceRows } from '@credence/contracts';
import { z } from 'zod';

import { definePostHoc, statistics } from '../bases/post-hoc.ts';

// Sun et al., "Out-of-Distribution Detection with Deep Nearest Neighbors", 2022.

/** The bundle holds the features of this many training rows. */
const MOST_ROWS = 10_000;

const normalised = (features: Tensor): Tensor =>
  tf.div(features, tf.sqrt(tf.add(tf.sum(tf.square(features), 1, true), 1e-12)));

export const knn = definePostHoc({
  name: 'knn',
  description: "Scores a row by its distance from the training rows, in its base's features.",
  tasks: ['classification'],
  options: z.object({
    k: z.int().min(1).max(1000).default(10).describe('Which neighbour to measure to.'),
  }),
  scores: {
    knn: 'The distance to the k-th nearest training row, with features scaled to length 1.',
  },
  errorScore: 'base',
  oodScore: 'knn',

  fit({ observe }) {
    using _tensors = scope();
    return statistics({
      rows: fromTensor(normalised(toTensor(sliceRows(observe('training').features, 0, MOST_ROWS)))),
    });
  },

  predict: ({ features }, fitted, { k }) => ({
    scores: {
      knn() {
        const rows = fitted('rows');
        const nearest = tf.topk(
          tf.matMul(normalised(features()), rows, false, true),
          Math.min(k, rows.shape[0]),
        );
        // For unit vectors, ‖a - b‖² = 2 - 2 a·b.
        return tf.sqrt(tf.relu(tf.sub(2, tf.mul(2, tf.min(nearest.values, 1)))));
      },
    },
  }),
});
