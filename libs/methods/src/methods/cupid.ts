import { stopGradient, tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { fitInflation, inflate } from '../inflation.ts';
import { cutAt, lateStage, layerOption } from '../layers.ts';
import { responseOf } from '../mathematics/classification.ts';
import {
  bounded,
  gaussianLoss,
  meanSquaredError,
  rowMean,
} from '../mathematics/gaussian-outputs.ts';
import { blocksOption, fitLevel, fitStandard, moduleOptions, settleModule } from '../modules.ts';
import { branch, trunk } from '../networks/modules.ts';
import { definePostHoc, type PostHocMethod } from '../post-hoc.ts';

const E = (k: string, d: number): number => Number(process.env[k] ?? d);
const logVariance = (module: Output): Tensor =>
  tf.add(module('level'), bounded(module('logVariance'), -E('LOW', 6), 8));

const distance = (a: Tensor, b: Tensor): Tensor => tf.mean(tf.abs(tf.sub(a, b)), -1);

const options = moduleOptions.extend({
  layer: layerOption('the last features'),
  blocks: blocksOption,
  lambda1: z.number().min(0).default(0.01).describe('The weight of moving the features.'),
  lambda2: z.number().min(0).default(0.009).describe('The weight of the aleatoric loss.'),
});

const SCORES = {
  aleatoric: 'The predicted variance of the error: high where the data is noisy.',
  epistemic:
    'How far the prediction moves when the features are rebuilt: high where they are unfamiliar.',
};

const anyTask: PostHocMethod<z.infer<typeof options>> = definePostHoc({
  name: 'cupid',
  description: 'A module at one layer of its base gives aleatoric and epistemic uncertainty.',
  tasks: ['regression', 'super-resolution'],
  options,
  scores: SCORES,
  errorScore: 'aleatoric',
  oodScore: 'epistemic',
  seeded: true,

  settle(given, survey, rows) {
    const { name, shape } = cutAt(given.layer, survey, lateStage(survey));
    return settleModule({ ...given, layer: name }, shape, rows);
  },

  fit({ options: chosen, task, outputShape, attach, resume }) {
    const { layer, lambda1, lambda2 } = chosen;
    const course = attach(({ at }) => at(layer), chosen);
    const { input } = course;
    const shared = trunk(input.affine().named('standard'), chosen);
    branch(shared, input.shape).named('rebuilt').affine().named('restored');
    const { network } = branch(shared, outputShape).named('logVariance');

    const errorOf = (m: Tensor, y: Tensor): Tensor =>
      meanSquaredError(responseOf(task, resume(layer, m)), y);
    const trained = course.train({
      network,
      frozen: { ...fitStandard(course), ...fitLevel(course, errorOf) },
      loss(module, m, y) {
        const z = resume(layer, m);
        const zPrime = resume(layer, module('restored'));
        const moved = tf.minimum(
          tf.abs(tf.sub(module('rebuilt'), module('standard'))),
          E('CAP', 3),
        );
        const epistemic = tf.sub(rowMean(distance(zPrime, z)), tf.mul(lambda1, rowMean(moved)));
        const residual = tf.square(tf.sub(responseOf(task, E('Z', 0) ? z : zPrime), y));
        const aleatoric = rowMean(gaussianLoss(residual, logVariance(module)));
        return tf.add(epistemic, tf.mul(lambda2, aleatoric));
      },
    });
    return fitInflation(course, trained, (module, m, y) => ({
      errors: errorOf(m, y),
      variances: rowMean(tf.exp(logVariance(module))),
    }));
  },

  predict({ task, unit, outputs: z, at, from }, fitted, { layer }) {
    const module = fitted.with('x', at(layer));
    let rebuilt: Tensor | undefined;
    const zPrime = (): Tensor => (rebuilt ??= from(layer, module('restored')).outputs);
    return {
      scores: {
        aleatoric: () => inflate(module, tf.mean(tf.exp(logVariance(module)), -1), unit),
        epistemic: () => tf.mul(distance(responseOf(task, zPrime()), responseOf(task, z)), unit),
        epistemic_logit: () => distance(zPrime(), z),
      },
    };
  },
});

export const cupid = [
  {
    ...anyTask,
    tasks: ['classification'],
    scores: {
      ...SCORES,
      epistemic_logit: 'The same on the logits, which a confident softmax cannot hide.',
    },
  },
  anyTask,
] satisfies PostHocMethod[];
