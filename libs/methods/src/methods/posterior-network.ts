import { tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { digamma, dirichletEntropy, MOST_LOG_EVIDENCE } from '../mathematics/dirichlet.ts';
import { asStack } from '../mathematics/stacks.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE } from '../options.ts';

// Charpentier, Zügner and Günnemann, "Posterior Network: Uncertainty Estimation without OOD Samples
// via Density-Based Pseudo-Counts", 2020.

/** log q(z | c), from a radial flow for each class onto N(0, I): [batch, classes]. */
export function logDensity(output: Output, flows: number): Tensor {
  let point = asStack(output('latent'));
  const dimensions = point.shape[1]!;
  let logVolume: Tensor = tf.scalar((-dimensions / 2) * Math.log(2 * Math.PI));
  for (let i = 1; i <= flows; i++) {
    // z + β (z - z₀) / (a + r), which has an inverse as long as a > 0 and β > -a.
    const a = tf.softplus(output(`width${i}`));
    const beta = tf.sub(tf.softplus(output(`strength${i}`)), a);
    const offset = tf.sub(point, output(`centre${i}`));
    const reach = tf.add(a, tf.sqrt(tf.add(tf.sum(tf.square(offset), 1, true), 1e-12)));
    const stretch = tf.div(beta, reach);
    point = tf.add(point, tf.mul(stretch, offset));
    // The Jacobian stretches d - 1 directions across the radius, and one along it.
    const across = tf.mul(dimensions - 1, tf.log1p(stretch));
    logVolume = tf.add(logVolume, tf.add(across, tf.log1p(tf.div(tf.mul(stretch, a), reach))));
  }
  return tf.transpose(
    tf.squeeze(tf.sub(logVolume, tf.mul(0.5, tf.sum(tf.square(point), 1, true))), [1]),
  );
}

/** log α_c = log(1 + N_c · q(z | c)) */
const logAlpha = (output: Output, flows: number, logRows: Tensor): Tensor =>
  tf.softplus(tf.minimum(tf.add(logRows, logDensity(output, flows)), MOST_LOG_EVIDENCE));

export const posteriorNetwork = defineMethod({
  name: 'posterior-network',
  description: "A Dirichlet whose evidence is each class's density in a latent space.",
  tasks: ['classification'],
  options: classifierOptions.extend({
    latent: z.int().min(1).max(64).default(6).describe('The dimensions of the latent space.'),
    flows: z.int().min(1).max(32).default(6).describe('Radial flows for each class.'),
  }),
  presets: { paper: PAPER_BASELINE },
  scores: {
    aleatoric: '1 / max p: high where classes overlap.',
    epistemic: '1 / max α: high where no class has density.',
  },
  errorScore: 'aleatoric',
  oodScore: 'epistemic',

  fit({ options, input, classes, classRows, train }) {
    const { latent, flows } = options;
    const sketch = backbone(input, options)
      .named('features')
      .dense(latent)
      .batchNorm()
      .named('latent');
    for (let i = 1; i <= flows; i++) {
      const start = { spread: latent ** -0.5 };
      sketch
        .parameter(`centre${i}`, [classes, latent, 1], start)
        .parameter(`width${i}`, [classes, 1, 1], start)
        .parameter(`strength${i}`, [classes, 1, 1], start);
    }
    const logRows = {
      shape: [classes],
      values: Float32Array.from(classRows, (rows) => Math.log(rows || 1)),
    };
    return train({
      network: sketch.network,
      frozen: { logRows },
      loss(output, _, y) {
        const alpha = tf.exp(logAlpha(output, flows, output('logRows')));
        // ψ(α₀) - ψ(α_y) - 1e-5 · H(Dir(α))
        const expected = tf.sub(digamma(tf.sum(alpha, 1)), digamma(tf.sum(tf.mul(y, alpha), 1)));
        return tf.sub(expected, tf.mul(1e-5, dirichletEntropy(alpha)));
      },
    });
  },

  predict(output, { flows }) {
    const logits = logAlpha(output, flows, output('logRows'));
    return {
      outputs: logits,
      features: () => output('features'),
      scores: {
        aleatoric: () => tf.reciprocal(tf.max(tf.softmax(logits), 1)),
        epistemic: () => tf.exp(tf.neg(tf.max(logits, 1))),
      },
    };
  },
});
