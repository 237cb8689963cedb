import {
  CONFIDENCE_SCORES,
  confidenceScores,
  crossEntropy,
} from '../mathematics/classification.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE } from '../options.ts';

export const softmax = defineMethod({
  name: 'softmax',
  description: 'A plain classifier: the baseline that the other methods must beat.',
  tasks: ['classification'],
  options: classifierOptions,
  presets: { paper: PAPER_BASELINE },
  scores: CONFIDENCE_SCORES,
  errorScore: 'one_minus_max_p',
  oodScore: 'entropy',

  fit: ({ options, input, classes, train }) =>
    train({
      network: backbone(input, options).named('features').dense(classes).named('logits').network,
      loss: (output, _, y) => crossEntropy(output('logits'), y),
    }),

  predict: (output) => ({
    outputs: output('logits'),
    features: () => output('features'),
    scores: confidenceScores(output('logits')),
  }),
});
