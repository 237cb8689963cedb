import { tf, type Output, type Tensor } from '@credence/compute';

import {
  blocksOption,
  fitLevel,
  fitStandard,
  moduleOptions,
  settleModule,
} from '../bases/modules.ts';
import { definePostHoc } from '../bases/post-hoc.ts';
import { logGamma } from '../mathematics/dirichlet.ts';
import { deviationOf, meanSquaredError, rowMean } from '../mathematics/gaussian-outputs.ts';
import { branch, trunk } from '../networks/modules.ts';
import { fitInflation, inflate } from '../training/inflation.ts';

// Upadhyay et al., "BayesCap: Bayesian Identity Cap for Calibrated Uncertainty in Frozen Neural Networks", 2022.

/** Of one output. A power of a gross error would swamp every other gradient. */
const MOST_MISFIT = 1000;

/** The generalised Gaussian's log scale and its shape, which is 1 for Laplace's and 2 for the normal. */
const parameters = (cap: Output): { logA: Tensor; b: Tensor } => ({
  logA: tf.log(deviationOf(cap('spread'), cap('level'))),
  b: tf.add(0.5, tf.mul(2.5, tf.sigmoid(cap('shape')))),
});

/** log Γ(k / b), by Γ(x) = Γ(x + 1) / x, as the series holds only from 1 up. */
function logGammaOver(k: number, b: Tensor): Tensor {
  const x = tf.div(k, b);
  return tf.sub(logGamma(tf.add(x, 1)), tf.log(x));
}

/** a² Γ(3/b) / Γ(1/b) */
export const varianceOf = ({ logA, b }: ReturnType<typeof parameters>): Tensor =>
  tf.exp(tf.add(tf.mul(2, logA), tf.sub(logGammaOver(3, b), logGammaOver(1, b))));

export const bayesCap = definePostHoc({
  name: 'bayescap',
  description: "A network on its base's output predicts a generalised Gaussian around it.",
  tasks: ['regression', 'super-resolution'],
  options: moduleOptions.extend({ blocks: blocksOption }),
  scores: { bayescap: "That distribution's variance." },
  errorScore: 'bayescap',
  oodScore: 'bayescap',
  seeded: true,
  settle: (options, { cuts, outputShape }, rows) =>
    settleModule(options, outputShape.length > 1 ? cuts[0]!.shape : outputShape, rows),

  fit({ options, cuts, outputShape, attach }) {
    const course = attach(({ outputs }) => outputs, options);
    const { input } = course;
    // On an enlarged image it works at the small one's size, which costs far less.
    const stride = outputShape.length > 1 ? outputShape[0]! / cuts[0]!.shape[0]! : 1;
    const shared = trunk(trunk(input.affine().named('standard'), options, stride), options);
    branch(shared, outputShape).named('spread');
    branch(shared, outputShape).named('shape');
    const trained = course.train({
      network: branch(shared, outputShape).add(input).named('mean').network,
      frozen: { ...fitStandard(course), ...fitLevel(course, meanSquaredError) },
      loss(cap, prediction, y) {
        const { logA, b } = parameters(cap);
        // (|μ - y| / a)^b - log (b / a) + log Γ(1/b)
        const logError = tf.log(tf.add(tf.abs(tf.sub(cap('mean'), y)), 1e-6));
        const misfit = tf.exp(tf.minimum(tf.mul(b, tf.sub(logError, logA)), Math.log(MOST_MISFIT)));
        const nll = tf.add(misfit, tf.add(tf.sub(logA, tf.log(b)), logGammaOver(1, b)));
        // L1(μ, ŷ) + 0.05 · NLL
        return rowMean(tf.add(tf.abs(tf.sub(cap('mean'), prediction)), tf.mul(0.05, nll)));
      },
    });
    return fitInflation(course, trained, (cap, prediction, y) => ({
      errors: meanSquaredError(prediction, y),
      variances: rowMean(varianceOf(parameters(cap))),
    }));
  },

  predict({ outputs, unit }, fitted) {
    const cap = fitted.with('x', outputs);
    return {
      scores: { bayescap: () => inflate(cap, tf.mean(varianceOf(parameters(cap)), -1), unit) },
    };
  },
});
