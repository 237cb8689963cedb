import { denseStack, randomNormal, Sketch, tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { crossEntropy } from '../mathematics/classification.ts';
import { mixture, MIXTURE_SCORES, predictionKey } from '../mathematics/mixture.ts';
import { sideBySide } from '../mathematics/stacks.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE, widths } from '../options.ts';

// Blundell et al., "Weight Uncertainty in Neural Networks", 2015. Each weight of the dense layers is
// N(μ, σ²), with the prior N(0, 1). On images those layers follow a backbone with ordinary weights.

/** The kernel and the bias of each layer. */
const weightNames = (hidden: number[]): string[] =>
  [...hidden, 0].flatMap((_, i) => [`kernel${i + 1}`, `bias${i + 1}`]);

/** Each weight's draws, on a new first axis. With no key, its mean. */
const draw = (output: Output, hidden: number[], samples: number, key?: Tensor): Tensor[] =>
  weightNames(hidden).map((name, i) => {
    const mean = output(`${name}Mean`);
    if (!key) return tf.expandDims(mean);
    const noise = randomNormal([samples, ...mean.shape], key, 2 * i);
    return tf.add(mean, tf.mul(tf.exp(output(`${name}LogSigma`)), noise));
  });

/** Each layer's output, as a stack with a member for each draw. */
function run(output: Output, weights: Tensor[]): Tensor[] {
  const layers: Tensor[] = [];
  for (let i = 0; i < weights.length; i += 2) {
    const input = i === 0 ? output('base') : tf.relu(layers.at(-1)!);
    layers.push(denseStack(input, weights[i]!, weights[i + 1]!));
  }
  return layers;
}

/** KL(q ‖ prior) = Σ (σ² + μ² - 1) / 2 - log σ */
const divergence = (output: Output, hidden: number[]): Tensor =>
  weightNames(hidden)
    .map((name) => {
      const logSigma = output(`${name}LogSigma`);
      const moment = tf.add(tf.exp(tf.mul(2, logSigma)), tf.square(output(`${name}Mean`)));
      return tf.sum(tf.sub(tf.mul(0.5, tf.sub(moment, 1)), logSigma));
    })
    .reduce((sum, each) => tf.add(sum, each));

export const bnn = defineMethod({
  name: 'bnn',
  description: 'A Bayesian network with Gaussian weights, averaged over draws of them.',
  tasks: ['classification'],
  options: classifierOptions.extend({
    hidden: widths
      .default([64, 64])
      .describe('The widths of the hidden layers that have Gaussian weights.'),
    klWeight: z
      .number()
      .min(0)
      .default(0.1)
      .describe("The weight of the prior. 1 gives the evidence's lower bound."),
    samples: z
      .int()
      .min(2)
      .max(1000)
      .default(100)
      .describe('Draws of the weights for a prediction.'),
  }),
  presets: { paper: PAPER_BASELINE },
  scores: MIXTURE_SCORES,
  errorScore: 'entropy',
  oodScore: 'spread',

  fit({ options, input, classes, classRows, train }) {
    const { architecture, hidden, klWeight } = options;
    const base = Sketch.concat([
      architecture === 'mlp' ? input.flatten() : backbone(input, options),
    ]).named('base');
    const sizes = [base.units, ...hidden, classes];
    for (const [i, name] of weightNames(hidden).entries()) {
      const [inputs, units] = sizes.slice(i >> 1) as [number, number];
      const shape = [units, name.startsWith('bias') ? 1 : inputs];
      base
        .parameter(`${name}Mean`, shape, { spread: inputs ** -0.5 })
        .parameter(`${name}LogSigma`, shape, { start: -4 });
    }
    const rows = classRows.reduce((sum, each) => sum + each);
    return train({
      network: base.network,
      loss(output, _, y, { key }) {
        const logits = sideBySide(run(output, draw(output, hidden, 1, key)).at(-1)!);
        return tf.add(crossEntropy(logits, y), tf.mul(klWeight / rows, divergence(output, hidden)));
      },
    });
  },

  predict: (output, { hidden, samples }) => ({
    ...mixture(run(output, draw(output, hidden, samples, predictionKey())).at(-1)!),
    features: () => sideBySide(tf.relu(run(output, draw(output, hidden, 1)).at(-2)!)),
  }),
});
