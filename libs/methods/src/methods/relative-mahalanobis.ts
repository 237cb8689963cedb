import { tf, type Tensor } from '@credence/compute';
import { stackRows } from '@credence/contracts';
import { Matrix } from 'ml-matrix';
import { z } from 'zod';

import { definePostHoc, statistics } from '../bases/post-hoc.ts';
import { byClass, momentsOf, whitening } from '../mathematics/gaussians.ts';

// Ren et al., "A Simple Fix to Mahalanobis Distance for Improving Near-OOD Detection", 2021.

export const relativeMahalanobis = definePostHoc({
  name: 'relative-mahalanobis',
  description: "Scores a row by its distance from the nearest class, in its base's features.",
  tasks: ['classification'],
  options: z.object({}),
  scores: {
    relative_mahalanobis:
      'The squared distance from the nearest class, less that from all training rows.',
  },
  errorScore: 'base',
  oodScore: 'relative_mahalanobis',

  fit({ observe }) {
    const { features, labels } = observe('training');
    const size = features.shape[1]!;
    const overall = momentsOf(features);
    const classes = byClass(features, labels)
      .map(momentsOf)
      .filter(({ rows }) => rows > 0);
    // The classes share one covariance.
    const covariance = classes.reduce<Matrix>(
      (sum, each) => sum.add(each.covariance.mul(each.rows / overall.rows)),
      Matrix.zeros(size, size),
    );
    return statistics({
      classMeans: stackRows(
        classes.map(({ mean }) => mean),
        [size],
      ),
      classWhitening: {
        shape: [size, size],
        values: whitening({ ...overall, covariance }, overall),
      },
      overallMeans: stackRows([overall.mean], [size]),
      overallWhitening: { shape: [size, size], values: whitening(overall, overall) },
    });
  },

  predict({ features }, fitted) {
    const nearest = (of: string): Tensor => {
      const whiten = (x: Tensor): Tensor => tf.matMul(x, fitted(`${of}Whitening`), false, true);
      const offsets = tf.sub(tf.expandDims(whiten(features()), 1), whiten(fitted(`${of}Means`)));
      return tf.min(tf.sum(tf.square(offsets), 2), 1);
    };
    return {
      scores: { relative_mahalanobis: () => tf.sub(nearest('class'), nearest('overall')) },
    };
  },
});
