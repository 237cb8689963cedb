import { scope, tf, toTensor } from '@credence/compute';
import { z } from 'zod';

import { definePostHoc, statistics } from '../bases/post-hoc.ts';
import { CONFIDENCE_SCORES, confidenceScores } from '../mathematics/classification.ts';

// Guo et al., "On Calibration of Modern Neural Networks", 2017.

export const temperatureScaling = definePostHoc({
  name: 'temperature-scaling',
  description: "Divides its base's logits by the one number that fits the validation rows best.",
  tasks: ['classification'],
  options: z.object({}),
  scores: CONFIDENCE_SCORES,
  errorScore: 'one_minus_max_p',
  oodScore: 'base',

  fit({ observe }) {
    const observed = observe('validation');
    const [rows, classes] = observed.labels.shape as [number, number];
    using _tensors = scope();
    const logits = toTensor(observed.logits);
    // As if one more row had been seen, of no class. Without it, no mistakes would mean T = 0.
    const targets = tf.div(tf.add(tf.mul(toTensor(observed.labels), rows), 1 / classes), rows + 1);
    // The NLL is convex in 1 / T, with the slope Σ (p - y) · logit, so bisection finds its minimum.
    let [low, high] = [0.01, 100];
    while (high / low > 1.0001) {
      const middle = Math.sqrt(low * high);
      using _step = scope();
      const slope = tf.sum(
        tf.mul(tf.sub(tf.softmax(tf.div(logits, middle)), targets), tf.logSoftmax(logits)),
      );
      if (slope.dataSync()[0]! > 0) low = middle;
      else high = middle;
    }
    return statistics({ temperature: { shape: [1], values: Float32Array.of(low) } });
  },

  predict(base, fitted) {
    const logits = tf.div(base.outputs, fitted('temperature'));
    return { outputs: logits, scores: confidenceScores(logits) };
  },
});
