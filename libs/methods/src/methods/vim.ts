import { fromTensor, scope, tf, toTensor, type Tensor } from '@credence/compute';
import { EigenvalueDecomposition } from 'ml-matrix';
import { z } from 'zod';

import { definePostHoc, statistics } from '../bases/post-hoc.ts';
import { momentsOf } from '../mathematics/gaussians.ts';

// Wang et al., "ViM: Out-Of-Distribution with Virtual-logit Matching", 2022. Not every base ends in
// one linear layer, so the origin is the features' mean, and logits count from their own mean.

const residual = (features: Tensor, mean: Tensor, minor: Tensor): Tensor =>
  tf.sqrt(tf.sum(tf.square(tf.matMul(tf.sub(features, mean), minor)), 1));

export const vim = definePostHoc({
  name: 'vim',
  description:
    "Joins the energy with how far a row lies outside the main directions of its base's features.",
  tasks: ['classification'],
  options: z.object({}),
  scores: { vim: 'A virtual logit for "none of the classes", less log Σ exp(logit).' },
  errorScore: 'base',
  oodScore: 'vim',

  fit({ observe }) {
    const { features, logits } = observe('training');
    const { mean, covariance } = momentsOf(features);
    // From the smallest variance up. The principal space is half of the directions that vary at all.
    const { realEigenvalues: variances, eigenvectorMatrix: directions } =
      new EigenvalueDecomposition(covariance, { assumeSymmetric: true });
    const varying = variances.filter((variance) => variance > 1e-6 * variances.at(-1)!).length;
    const last = variances.length - 1;

    using _tensors = scope();
    const minor = tf.tensor(directions.subMatrix(0, last, 0, last - (varying >> 1)).to2DArray());
    const real = toTensor(logits);
    // α makes the virtual logit as large as the largest real one, on average.
    const largest = tf.mean(tf.sub(tf.max(real, 1), tf.mean(real, 1)));
    const alpha = tf.div(
      largest,
      tf.add(tf.mean(residual(toTensor(features), tf.tensor(mean), minor)), 1e-12),
    );
    return statistics({
      mean: { shape: [mean.length], values: mean },
      minor: fromTensor(minor),
      alpha: fromTensor(alpha),
    });
  },

  predict: ({ outputs: logits, features }, fitted) => ({
    scores: {
      vim: () =>
        tf.sub(
          tf.mul(fitted('alpha'), residual(features(), fitted('mean'), fitted('minor'))),
          tf.logSumExp(logits, 1),
        ),
    },
  }),
});
