import { flatten, tf, type Output, type Tensor } from '@credence/compute';
import type { z } from 'zod';

import { fitStandard, moduleOptions, settleModule } from '../bases/modules.ts';
import { definePostHoc, statistics, type Base, type PostHocMethod } from '../bases/post-hoc.ts';
import { predictedClass } from '../mathematics/classification.ts';
import { rowMean } from '../mathematics/gaussian-outputs.ts';
import { meanOf } from '../mathematics/gaussians.ts';
import { decoder } from '../networks/modules.ts';

// Reconstruction uncertainty estimates: what a base cannot rebuild from its own features is unfamiliar to it.

type Options = z.infer<typeof moduleOptions>;

const shared: Pick<PostHocMethod<Options>, 'tasks' | 'options' | 'seeded' | 'settle' | 'fit'> = {
  tasks: ['classification', 'regression'],
  options: moduleOptions,
  seeded: true,
  settle: (options, { cuts }, rows) =>
    settleModule({ ...options, width: options.width || 128 }, cuts[0]!.shape, rows),

  fit({ options, cuts, attach }) {
    const course = attach(({ features }) => features(), options, 'inputs');
    const { shape } = cuts[0]!;
    const { inputs } = course.observe(statistics({}), 'training', (_, __, x) => ({ inputs: x }));
    return course.train({
      network: decoder(course.input.affine().named('standard'), shape, options.width).named(
        'rebuilt',
      ).network,
      frozen: { ...fitStandard(course), meanRow: { shape, values: meanOf(inputs!) } },
      loss: (module, _, x) => rowMean(tf.abs(tf.sub(module('rebuilt'), x))),
    });
  },
};

/** [batch, inputs] */
const errors = ({ at, features }: Base, fitted: Output): Tensor =>
  flatten(tf.abs(tf.sub(fitted.with('x', features())('rebuilt'), at('x'))));

export const rue = definePostHoc({
  ...shared,
  name: 'rue',
  description: "A decoder rebuilds the input from its base's features.",
  scores: { rue: 'The mean absolute reconstruction error.' },
  errorScore: 'base',
  oodScore: 'rue',
  predict: (base, fitted) => ({ scores: { rue: () => tf.mean(errors(base, fitted), 1) } }),
});

/** Each costs a forward and a backward pass of the base. */
const STEPS = 16;

/** Each input's share of the absolute integrated gradients of the prediction, from the mean row. */
function importance({ task, outputs, at, from }: Base, meanRow: Tensor): Tensor {
  const chosen = task === 'classification' ? predictedClass(outputs) : tf.onesLike(outputs);
  const slope = tf.grad((x) => tf.sum(tf.mul(from('x', x).outputs, chosen)));
  const offset = tf.sub(at('x'), meanRow);
  const slopes = Array.from({ length: STEPS }, (_, step) =>
    slope(tf.add(meanRow, tf.mul(offset, (step + 0.5) / STEPS))),
  );
  const sizes = flatten(tf.abs(tf.mul(offset, tf.addN(slopes))));
  return tf.div(sizes, tf.maximum(tf.sum(sizes, 1, true), 1e-30));
}

export const igrue = definePostHoc({
  ...shared,
  name: 'igrue',
  description: 'RUE, with each input weighted by how much the prediction rests on it.',
  scores: { igrue: 'The absolute reconstruction error, weighted by integrated gradients.' },
  errorScore: 'base',
  oodScore: 'igrue',
  predict: (base, fitted) => ({
    scores: {
      igrue: () => tf.sum(tf.mul(errors(base, fitted), importance(base, fitted('meanRow'))), 1),
    },
  }),
});
