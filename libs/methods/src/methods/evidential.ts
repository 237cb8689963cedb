import { tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { entropy } from '../mathematics/classification.ts';
import { divergenceFromUniform, MOST_LOG_EVIDENCE } from '../mathematics/dirichlet.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE } from '../options.ts';

// Sensoy, Kaplan and Kandemir, "Evidential Deep Learning to Quantify Classification Uncertainty", 2018.

/** α = evidence + 1. Evidence is an exponential, because many classes need more than a ReLU can reach. */
const alphaOf = (output: Output): Tensor =>
  tf.add(tf.exp(tf.minimum(output('logEvidence'), MOST_LOG_EVIDENCE)), 1);

/** The share of the training over which the KL term rises to its full weight. */
const ANNEALING = 1 / 3;

export const evidential = defineMethod({
  name: 'evidential',
  description: 'Predicts evidence for each class, which sets a Dirichlet over the probabilities.',
  tasks: ['classification'],
  options: classifierOptions.extend({
    klWeight: z
      .number()
      .min(0)
      .default(0.01)
      .describe('The full weight of the penalty on evidence for wrong classes.'),
  }),
  presets: { paper: PAPER_BASELINE },
  scores: {
    entropy: 'The entropy of the mean probabilities.',
    vacuity: 'Classes / Σ α: 1 where there is no evidence at all.',
  },
  errorScore: 'entropy',
  oodScore: 'vacuity',

  fit: ({ options, input, classes, train }) =>
    train({
      network: backbone(input, options).named('features').dense(classes).named('logEvidence')
        .network,
      loss(output, _, y, { progress }) {
        const alpha = alphaOf(output);
        const strength = tf.sum(alpha, 1, true);
        const p = tf.div(alpha, strength);
        // Σ (y - p)² + p(1 - p) / (S + 1)
        const variance = tf.div(tf.mul(p, tf.sub(1, p)), tf.add(strength, 1));
        const risk = tf.sum(tf.add(tf.square(tf.sub(y, p)), variance), 1);
        // With the true class's α set to 1, only misleading evidence is penalised.
        const misleading = divergenceFromUniform(tf.add(y, tf.mul(tf.sub(1, y), alpha)));
        const weight = tf.mul(options.klWeight, tf.minimum(1, tf.div(progress, ANNEALING)));
        return tf.add(risk, tf.mul(weight, misleading));
      },
    }),

  predict(output) {
    const alpha = alphaOf(output);
    const logits = tf.log(alpha);
    return {
      outputs: logits,
      features: () => output('features'),
      scores: { entropy: () => entropy(logits), vacuity: () => tf.reciprocal(tf.mean(alpha, 1)) },
    };
  },
});
