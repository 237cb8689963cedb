import { tf, type Tensor } from '@credence/compute';
import { stackRows } from '@credence/contracts';

import { momentsOf, squaredMahalanobis, whitening } from '../mathematics/gaussians.ts';
import { asStack } from '../mathematics/stacks.ts';
import { defineMethod, withWeights } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { regressorOptions } from '../options.ts';
import { fitRegression, meanLayer, predictRegression } from '../regression.ts';

export const regressor = defineMethod({
  name: 'regressor',
  description: 'A plain network that predicts a number, and the variance of its error.',
  tasks: ['regression'],
  options: regressorOptions,
  scores: {
    variance: 'The expected squared error.',
    distance: "The squared Mahalanobis distance of its features from the training rows'.",
  },
  errorScore: 'variance',
  // The variance is learned on familiar rows, and has no reason to rise on others.
  oodScore: 'distance',

  fit(context) {
    const features = backbone(context.input, context.options).named('features');
    features.dense(1).named('mean');
    const trained = fitRegression(context, features, meanLayer);
    const moments = momentsOf(
      context.observe(trained, 'training', (output) => ({ of: output('features') })).of!,
    );
    const { units } = features;
    return withWeights(trained, {
      'distance.mean': stackRows([moments.mean], [units, 1]),
      'distance.whitening': stackRows([whitening(moments, moments)], [units, units]),
    });
  },

  predict(output, _, unit) {
    const prediction = predictRegression(output, meanLayer, unit);
    const distance = (): Tensor =>
      tf.squeeze(
        squaredMahalanobis(
          asStack(output('features')),
          output('distance.mean'),
          output('distance.whitening'),
        ),
        [1],
      );
    return { ...prediction, scores: { ...prediction.scores, distance } };
  },
});
