import { perceptron, tf, trainingOptions, type Forward, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy, entropy, predictedClass } from '../classification.ts';
import { defineMethod } from '../method.ts';
import { widths } from '../options.ts';

// Equations and definitions are numbered as in "ReconstructionNet: A Neural Network Architecture
// for Uncertainty-Aware Predictions with Explainability", section 3.

/** Both [batch, classes]. */
function classify(forward: Forward, x: Tensor): { logits: Tensor; errors: Tensor } {
  const output = forward(x);
  // (4) e_j = (g_j(x) - x)²: [classes, features, batch]
  const e = tf.square(tf.sub(output('reconstruction'), tf.transpose(x)));
  // (5) ε_j = ω_j · e_j. The exponential keeps ω positive, so more error is never more probable.
  const epsilon = tf.sum(tf.mul(tf.exp(output('logOmega')), e), 1);
  // (6) p = softmax(-ε)
  return { logits: tf.transpose(tf.neg(epsilon)), errors: tf.transpose(tf.sum(e, 1)) };
}

export const reconstructionNet = defineMethod({
  name: 'reconstruction-net',
  description:
    'An autoencoder per class. The class that reconstructs a row best is the prediction.',
  tasks: ['classification'],
  options: trainingOptions.extend({
    hidden: widths.default([64]).describe("The encoder's layer widths. The decoder mirrors them."),
    latent: z
      .int()
      .min(0)
      .max(4096)
      .default(0)
      .describe('The width of the bottleneck. 0 picks a third of the inputs, up to 16.'),
    beta: z.number().min(0).default(1).describe('The weight of reconstruction in the loss.'),
  }),
  scores: {
    aleatoric: 'The entropy of the probabilities: high where classes overlap.',
    distributional: "The predicted class's reconstruction error: high far from the training rows.",
  },
  errorScore: 'aleatoric',
  oodScore: 'distributional',

  fit({ options: { hidden, latent, beta }, features, classes, train }) {
    // A bottleneck as wide as the input could copy any row, familiar or not.
    const bottleneck = latent || Math.min(16, Math.ceil(features / 3));
    const autoencoders = perceptron({
      input: 'x',
      output: 'reconstruction',
      widths: [features, ...hidden, bottleneck, ...hidden.toReversed(), features],
      members: classes,
      linear: [hidden.length + 1],
    });
    const logOmega = {
      kind: 'parameter' as const,
      name: 'logOmega',
      shape: [classes, features, 1],
    };
    return train({
      network: { input: 'x', layers: [...autoencoders, logOmega] },
      loss(forward, x, y) {
        const { logits, errors } = classify(forward, x);
        // (8, 9) Each autoencoder answers only for the rows of its own class.
        const classError = tf.sum(tf.mul(y, errors), 1);
        // (7) L = L_CE + β · L_ClassMSE
        return tf.add(crossEntropy(logits, y), tf.mul(beta, classError));
      },
    });
  },

  predict(forward, x) {
    const { logits, errors } = classify(forward, x);
    return {
      logits,
      scores: {
        // Definition 3: -Σ p log p
        aleatoric: entropy(logits),
        // Definition 4: ‖e‖₁ of the predicted class
        distributional: tf.sum(tf.mul(predictedClass(logits), errors), 1),
      },
    };
  },
});
