import { perceptron, tf, trainingOptions } from '@credence/compute';

import { crossEntropy, entropy, predictedClass } from '../classification.ts';
import { defineMethod } from '../method.ts';
import { widths } from '../options.ts';

export const softmax = defineMethod({
  name: 'softmax',
  description: 'A plain multilayer perceptron: the baseline that the other methods must beat.',
  tasks: ['classification'],
  options: trainingOptions.extend({
    hidden: widths.default([64, 64]).describe('The widths of the hidden layers.'),
  }),
  scores: {
    entropy: 'The entropy of the probabilities.',
    one_minus_max_p: 'The probability of every class but the predicted one.',
  },
  errorScore: 'one_minus_max_p',
  oodScore: 'entropy',

  fit: ({ options: { hidden }, features, classes, train }) =>
    train({
      network: {
        input: 'x',
        layers: perceptron({
          input: 'x',
          output: 'logits',
          widths: [features, ...hidden, classes],
        }),
      },
      loss: (forward, x, y) => crossEntropy(forward(x)('logits'), y),
    }),

  predict(forward, x) {
    const logits = forward(x)('logits');
    // Summed, not subtracted from 1, which in float32 would round confident rows to a tie.
    const others = tf.sum(tf.mul(tf.softmax(logits), tf.sub(1, predictedClass(logits))), 1);
    return { logits, scores: { entropy: entropy(logits), one_minus_max_p: others } };
  },
});
