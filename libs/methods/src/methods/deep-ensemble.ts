import { Sketch, tf } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy } from '../mathematics/classification.ts';
import { mixture, MIXTURE_SCORES } from '../mathematics/mixture.ts';
import { sideBySide } from '../mathematics/stacks.ts';
import { defineMethod } from '../method.ts';
import { backbone, perceptron } from '../networks/backbones.ts';
import {
  classifierOptions,
  PAPER_BASELINE,
  regressorOptions,
  type BackboneOptions,
} from '../options.ts';
import { fitRegression, meanLayer, predictRegression, REGRESSION_SCORES } from '../regression.ts';

// Lakshminarayanan, Pritzel and Blundell, "Simple and Scalable Predictive Uncertainty Estimation
// using Deep Ensembles", 2017.

const size = { members: z.int().min(2).max(32).default(5).describe('How many networks.') };

/** One graph trains them all. Perceptrons also share their products. */
function stackedFeatures(input: Sketch, options: BackboneOptions & { members: number }): Sketch {
  const { architecture, hidden, members } = options;
  const features =
    architecture === 'mlp'
      ? perceptron(input, hidden, members)
      : Sketch.stack(Array.from({ length: members }, () => backbone(input, options)));
  return features.named('features');
}

const classifiers = defineMethod({
  name: 'deep-ensemble',
  description: 'Several classifiers that start from different weights, averaged.',
  tasks: ['classification'],
  options: classifierOptions.extend(size),
  presets: { paper: PAPER_BASELINE },
  scores: MIXTURE_SCORES,
  errorScore: 'entropy',
  oodScore: 'mutual_information',

  fit: ({ options, input, classes, train }) =>
    train({
      network: stackedFeatures(input, options).dense(classes, options.members).named('logits')
        .network,
      // Each member answers for its own logits. A loss on their mean would let them lean on each other.
      loss: (output, _, y) =>
        tf.mean(crossEntropy(tf.transpose(output('logits'), [0, 2, 1]), y), 0),
    }),

  predict: (output) => ({
    ...mixture(output('logits')),
    features: () => sideBySide(output('features')),
  }),
});

const regressors = defineMethod({
  name: 'deep-ensemble',
  description: 'Several regressors that start from different weights, averaged.',
  tasks: ['regression'],
  options: regressorOptions.extend(size),
  scores: REGRESSION_SCORES,
  errorScore: 'variance',
  oodScore: 'epistemic',

  fit(context) {
    const { input, options } = context;
    const features = stackedFeatures(input, options);
    features.dense(1, options.members).named('mean');
    return fitRegression(context, features, meanLayer, options.members);
  },

  predict: (output, _, unit) => predictRegression(output, meanLayer, unit),
});

export const deepEnsemble = [classifiers, regressors];
