import { flatten, tf, type Output, type Sketch, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy, entropy, predictedClass } from '../mathematics/classification.ts';
import { memberOf, sideBySide } from '../mathematics/stacks.ts';
import { defineMethod } from '../method.ts';
import { autoencoders } from '../networks/autoencoders.ts';
import { combined, fitNovelty, novelty, standardised, type Rebuilt } from '../novelty.ts';
import { BASELINE_EXPLANATIONS, PAPER_BASELINE, sharedOptions, widths } from '../options.ts';

// Equations and definitions are numbered as in "ReconstructionNet: A Neural Network Architecture
// for Uncertainty-Aware Predictions with Explainability", section 3.

/** The logits are [batch, classes], and the others [classes, inputs, batch]. */
function classify(output: Output): { logits: Tensor; e: Tensor; weighted: Tensor } {
  // (4) e_j = (g_j(x) - x)²
  const e = tf.square(tf.sub(output('reconstruction'), tf.transpose(flatten(output('x')))));
  // (5) ε_j = ω_j · e_j. The exponential keeps ω positive, so more error is never more probable.
  const weighted = tf.mul(tf.exp(output('logOmega')), e);
  // (6) p = softmax(-ε)
  return { logits: tf.transpose(tf.neg(tf.sum(weighted, 1))), e, weighted };
}

function rebuilt(output: Output, logits: Tensor): Rebuilt {
  const predicted = predictedClass(logits);
  const reconstruction = memberOf(output('reconstruction'), predicted);
  // Quicker than picking the class's errors out of the stack.
  const errors = tf.square(tf.sub(reconstruction, flatten(output('x'))));
  return { predicted, errors, reconstruction };
}

/** What ω starts at, and what multiplies β. Summed over a whole image, errors would drown the cross-entropy. */
function scalesFor({ shape, size }: Sketch): { omega: number; beta: number } {
  const omega = Math.min(1, 64 / size);
  return shape.length > 1 ? { omega, beta: omega / 4 } : { omega: 1, beta: 1 };
}

export const reconstructionNet = defineMethod({
  name: 'reconstruction-net',
  description:
    'An autoencoder per class. The class that reconstructs a row best is the prediction.',
  tasks: ['classification'],
  options: sharedOptions.extend({
    hidden: widths
      .default([64])
      .describe("An mlp encoder's widths. Its decoder and a cnn's mirror them."),
    latent: z
      .int()
      .min(0)
      .max(4096)
      .default(0)
      .describe(
        "The bottleneck's width. 0 picks a third of the inputs, up to 16, or 64 for a cnn.",
      ),
    beta: z.number().min(0).default(1).describe('The weight of reconstruction in the loss.'),
  }),
  presets: {
    paper: {
      // The paper gives β for Diabetes. The width and the rate come from that data's validation split.
      tables: {
        ...PAPER_BASELINE.tables,
        beta: 2,
        latent: 4,
        learningRate: 0.003,
        explainers: [...BASELINE_EXPLANATIONS],
      },
      images: PAPER_BASELINE.images,
    },
  },
  scores: {
    aleatoric: 'The entropy of the probabilities: high where classes overlap.',
    distributional: "The predicted class's reconstruction error: high far from the training rows.",
    novelty:
      'That error, standardised, joined with the distance from the class in the latent space.',
  },
  errorScore: 'aleatoric',
  oodScore: 'novelty',
  // Standardising finds a shifted column more often, but on an image it lights up the empty background.
  explanations: {
    tables: ['combined', 'standardised', 'weighted'],
    images: ['weighted', 'standardised'],
  },

  fit(context) {
    const { options, input, classes, train } = context;
    const scales = scalesFor(input);
    const { network } = autoencoders(input, classes, options).parameter(
      'logOmega',
      [classes, input.size, 1],
      { start: Math.log(scales.omega) },
    );
    const trained = train({
      network,
      loss(output, _, y) {
        const { logits, e } = classify(output);
        // (8, 9) Each autoencoder answers only for the rows of its own class.
        const classError = tf.sum(tf.mul(y, tf.transpose(tf.sum(e, 1))), 1);
        // (7) L = L_CE + β · L_ClassMSE
        return tf.add(crossEntropy(logits, y), tf.mul(options.beta * scales.beta, classError));
      },
    });
    return fitNovelty(trained, context, (output) => rebuilt(output, classify(output).logits));
  },

  predict(output) {
    const { logits, weighted } = classify(output);
    const own = rebuilt(output, logits);
    return {
      outputs: logits,
      features: () => sideBySide(output('features')),
      scores: {
        // Definition 3: -Σ p log p
        aleatoric: () => entropy(logits),
        // Definition 4: ‖e‖₁ of the predicted class
        distributional: () => tf.sum(own.errors, 1),
        novelty: () => novelty(output, own),
      },
      explanations: {
        combined: () => combined(output, own),
        standardised: () => standardised(output, own),
        // (15) ζ = ω ⊙ e of the predicted class
        weighted: () => memberOf(weighted, own.predicted),
      },
      reconstructions: () => tf.transpose(output('reconstruction'), [2, 0, 1]),
    };
  },
});
