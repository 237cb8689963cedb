import { denseStack, dropoutMask, tf } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy } from '../mathematics/classification.ts';
import { mixture, MIXTURE_SCORES, predictionKey } from '../mathematics/mixture.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE } from '../options.ts';

// Gal and Ghahramani, "Dropout as a Bayesian Approximation", 2016.

export const mcDropout = defineMethod({
  name: 'mc-dropout',
  description: 'Dropout before the last layer stays on, and several passes are averaged.',
  tasks: ['classification'],
  options: classifierOptions.extend({
    rate: z.number().min(0).lt(1).default(0.5).describe('The share of features that a pass drops.'),
    passes: z
      .int()
      .min(2)
      .max(1000)
      .default(30)
      .describe('Passes for a prediction, each with its own mask.'),
  }),
  presets: { paper: PAPER_BASELINE },
  scores: MIXTURE_SCORES,
  errorScore: 'entropy',
  oodScore: 'mutual_information',

  fit: ({ options, input, classes, train }) =>
    train({
      network: backbone(input, options)
        .named('features')
        .dropout(options.rate)
        .dense(classes)
        .named('logits').network,
      loss: (output, _, y) => crossEntropy(output('logits'), y),
    }),

  predict(output, _, { rate, passes }) {
    const features = output('features');
    // Dropping a feature is zeroing its row of the kernel, so the backbone runs only once.
    const masks = dropoutMask([passes, 1, features.shape[1]!], rate, predictionKey(), 0);
    const kernels = tf.mul(tf.transpose(output('logits.kernel')), masks);
    const bias = tf.expandDims(output('logits.bias'), 1);
    return { ...mixture(denseStack(features, kernels, bias)), features: () => features };
  },
});
