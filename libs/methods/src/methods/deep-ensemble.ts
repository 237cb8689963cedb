import { Sketch, tf } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy } from '../mathematics/classification.ts';
import { mixture, MIXTURE_SCORES } from '../mathematics/mixture.ts';
import { sideBySide } from '../mathematics/stacks.ts';
import { defineMethod } from '../method.ts';
import { backbone, perceptron } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE } from '../options.ts';

// Lakshminarayanan, Pritzel and Blundell, "Simple and Scalable Predictive Uncertainty Estimation
// using Deep Ensembles", 2017.

export const deepEnsemble = defineMethod({
  name: 'deep-ensemble',
  description: 'Several classifiers that start from different weights, averaged.',
  tasks: ['classification'],
  options: classifierOptions.extend({
    members: z.int().min(2).max(32).default(5).describe('How many classifiers.'),
  }),
  presets: { paper: PAPER_BASELINE },
  scores: MIXTURE_SCORES,
  errorScore: 'entropy',
  oodScore: 'mutual_information',

  fit({ options, input, classes, train }) {
    const { architecture, hidden, members } = options;
    // One graph trains them all. Perceptrons also share their products.
    const features =
      architecture === 'mlp'
        ? perceptron(input, hidden, members)
        : Sketch.stack(Array.from({ length: members }, () => backbone(input, options)));
    return train({
      network: features.named('features').dense(classes, members).named('logits').network,
      // Each member answers for its own logits. A loss on their mean would let them lean on each other.
      loss: (output, _, y) =>
        tf.mean(crossEntropy(tf.transpose(output('logits'), [0, 2, 1]), y), 0),
    });
  },

  predict: (output) => ({
    ...mixture(output('logits')),
    features: () => sideBySide(output('features')),
  }),
});
