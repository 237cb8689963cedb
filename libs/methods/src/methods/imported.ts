import { tf, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { CONFIDENCE_SCORES, confidenceScores } from '../mathematics/classification.ts';
import type { Root } from '../method.ts';

/** What `adoptModel` adds to a network. */
export const IMPORTED = {
  outputs: 'imported/outputs',
  features: 'imported/features',
  variance: 'imported/variance',
};

const shared = {
  name: 'imported',
  description: 'A model trained elsewhere.',
  options: z.unknown(),
};

export const imported: Root[] = [
  {
    ...shared,
    tasks: ['classification'],
    scores: CONFIDENCE_SCORES,
    errorScore: 'one_minus_max_p',
    oodScore: 'entropy',
    predict: (output) => ({
      outputs: output(IMPORTED.outputs),
      features: () => output(IMPORTED.features),
      scores: confidenceScores(output(IMPORTED.outputs)),
    }),
  },
  {
    ...shared,
    tasks: ['regression', 'super-resolution'],
    scores: {
      variance: 'The mean squared error on the validation rows, the same for every input.',
    },
    errorScore: 'variance',
    oodScore: 'variance',
    predict(output, _, unit) {
      const outputs = output(IMPORTED.outputs);
      const variance = (): Tensor =>
        tf.add(tf.zerosLike(tf.mean(outputs, -1)), tf.mul(output(IMPORTED.variance), unit ** 2));
      return { outputs, features: () => output(IMPORTED.features), scores: { variance } };
    },
  },
];
