import { tf } from '@credence/compute';
import { z } from 'zod';

import { definePostHoc } from '../bases/post-hoc.ts';

// Liu et al., "Energy-based Out-of-distribution Detection", 2020.

export const energy = definePostHoc({
  name: 'energy',
  description: "Scores a row by how small its base's logits are.",
  tasks: ['classification'],
  options: z.object({}),
  scores: { energy: '-log Σ exp(logit)' },
  errorScore: 'base',
  oodScore: 'energy',

  predict: ({ outputs }) => ({ scores: { energy: () => tf.neg(tf.logSumExp(outputs, 1)) } }),
});
