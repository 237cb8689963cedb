import { flatten, tf, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { cutAt } from '../bases/layers.ts';
import { disagreement, dropped, passesOption, repeat } from '../bases/passes.ts';
import { definePostHoc } from '../bases/post-hoc.ts';

// Zeevi et al., "Rate-In: Information-Driven Adaptive Dropout Rates for Improved Inference-Time
// Uncertainty Estimation", 2025.

const BINS = 16;
const STEPS = 30;
const MOST_RATE = 0.95;

const nats = (p: Tensor): Tensor => tf.neg(tf.mul(p, tf.log(tf.maximum(p, 1e-12))));

/**
 * For each row, the share of its features' entropy that dropout at a rate p loses: 1 - I(h; h̃) / H(h).
 * Dropout sends a value to the bin of zero, so the expected information needs no draws.
 */
export function informationLoss(layer: Tensor): (p: Tensor) => Tensor {
  const h = flatten(layer);
  const width = tf.div(tf.add(tf.sub(tf.max(h, 1, true), tf.min(h, 1, true)), 1e-12), BINS);
  const bins = tf.round(tf.div(h, width));
  const lowest = tf.min(bins, 1, true);
  const share = (bin: Tensor | number): Tensor =>
    tf.mean(tf.cast(tf.equal(bins, bin), 'float32'), 1);
  const entropy = tf.addN(
    Array.from({ length: BINS + 2 }, (_, i) => nats(share(tf.add(lowest, i)))),
  );
  const zeros = share(0);
  const others = tf.sub(1, zeros);
  return (p) => {
    // I = H(h̃) - H(h̃ | h), in which the terms in (1 - p) log (1 - p) cancel.
    const kept = tf.mul(tf.sub(1, p), tf.sub(entropy, nats(zeros)));
    const erased = tf.sub(nats(tf.add(zeros, tf.mul(others, p))), tf.mul(others, nats(p)));
    return tf.sub(1, tf.div(tf.add(kept, erased), tf.maximum(entropy, 1e-12)));
  };
}

/** The rate, for each row, at which the loss meets the target: [batch]. */
export function rateFor(layer: Tensor, target: number): Tensor {
  const lossAt = informationLoss(layer);
  let p: Tensor = tf.scalar(target);
  for (let step = 0; step < STEPS; step++) {
    const d = tf.sub(lossAt(p), target);
    p = tf.clipByValue(tf.sub(p, tf.div(tf.mul(0.1, d), tf.add(1, tf.abs(d)))), 0, MOST_RATE);
  }
  return p;
}

export const rateIn = definePostHoc({
  name: 'rate-in',
  description:
    'MC dropout on its base, at rates chosen for each input and layer to lose a set share of information.',
  tasks: ['classification', 'regression'],
  options: z.object({
    layers: z
      .array(z.string())
      .max(16)
      .default([])
      .describe("The base's layers to drop from. None picks the last three features."),
    target: z
      .number()
      .gt(0)
      .lt(1)
      .default(0.1)
      .describe('The share of information that each layer loses.'),
    passes: passesOption(30),
  }),
  scores: { rate_in: 'The variance of the predictions.' },
  errorScore: 'rate_in',
  oodScore: 'rate_in',

  settle(options, survey) {
    const named = options.layers.map((name) => cutAt(name, survey, survey.stages.at(-1)!));
    const chosen =
      named.length > 0 ? survey.cuts.filter((cut) => named.includes(cut)) : survey.stages.slice(-3);
    return { ...options, layers: chosen.map(({ name }) => name) };
  },

  predict: (base, _, { layers, target, passes }) => ({
    scores: {
      rate_in() {
        const rates = layers.map((layer) => {
          const m = base.at(layer);
          return tf.reshape(
            rateFor(m, target),
            m.shape.map((size, axis) => (axis === 0 ? size : 1)),
          );
        });
        const thinned = (pass: number): Tensor =>
          layers.reduce(
            (last, layer, i) => last.from(layer, dropped(last.at(layer), rates[i]!, pass, i)),
            base,
          ).outputs;
        return disagreement(base, repeat(passes, thinned));
      },
    },
  }),
});
