import { tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { cutAt, lateStage, layerOption } from '../bases/layers.ts';
import {
  blocksOption,
  fitLevel,
  fitStandard,
  moduleOptions,
  retrainAfter,
  settleModule,
} from '../bases/modules.ts';
import type { PostHocMethod } from '../bases/post-hoc.ts';
import { VARIANCE_HEADS } from '../bases/variances.ts';
import { whiten } from '../bases/whitening.ts';
import { responseOf } from '../mathematics/classification.ts';
import { meanSquaredError, rowMean } from '../mathematics/gaussian-outputs.ts';
import { branch, trunk } from '../networks/modules.ts';
import { within } from '../options.ts';
import { fitInflation, inflate } from '../training/inflation.ts';

// CUPID. A frozen base is cut at a layer: m = B(x), z = F(m). The module gives (m′, σ²) = C(m), and z′ = F(m′).

/** In standard deviations. Without a cap, the λ₁ term could fall for ever. */
const MOST_MOVED = 3;

const weight = (usual: number, of: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).default(usual).describe(`The weight of ${of}.`);

const usualOptions = moduleOptions.extend({
  layer: layerOption('the last features'),
  blocks: blocksOption,
  // Its validation loss wavers until the rate has fallen, and most of the rebuilding is learned after that.
  patience: moduleOptions.shape.patience
    .unwrap()
    .default(0)
    .describe(moduleOptions.shape.patience.description!),
  lambda1: weight(0.01, 'moving the features'),
  lambda2: weight(0.009, 'the aleatoric loss'),
});
type Options = z.infer<typeof usualOptions>;

const distance = (a: Tensor, b: Tensor): Tensor => tf.mean(tf.abs(tf.sub(a, b)), -1);

const shared: Omit<PostHocMethod<Options>, 'tasks' | 'options' | 'scores'> = {
  name: 'cupid',
  description: 'A module at one layer of its base gives aleatoric and epistemic uncertainty.',
  errorScore: 'aleatoric',
  oodScore: 'epistemic',
  seeded: true,

  settle(options, survey, rows) {
    const { name, shape } = cutAt(options.layer, survey, lateStage(survey));
    // Wide enough for the outputs and no wider, or it would rebuild any features, familiar or not.
    const width =
      options.width || (shape.length === 1 ? within(32, 256, 3 * survey.outputShape[0]!) : 0);
    return settleModule({ ...options, layer: name, width }, shape, rows);
  },

  fit({ options, task, outputShape, attach, resume }) {
    const { layer, lambda1, lambda2 } = options;
    const course = attach(({ at }) => at(layer), options);
    const head = VARIANCE_HEADS[task];
    const standard = course.input.affine().named('standard');
    const scaled = { input: standard, frozen: fitStandard(course) };
    const { input, frozen } = task === 'super-resolution' ? whiten(course, scaled) : scaled;
    const common = trunk(input, options);
    branch(common, course.input.shape).named('rebuilt').affine().named('restored');
    const deeper = trunk(common, options);
    const { network } = head.sketch(deeper, input, outputShape);
    const errorOf = (m: Tensor, y: Tensor): Tensor =>
      meanSquaredError(responseOf(task, resume(layer, m)), y);

    // L_alea = mean[½ · exp(-s) · error² + ½ · s], with s = log σ²
    const aleatoric = (module: Output, outputs: Tensor, y: Tensor): Tensor =>
      rowMean(head.loss(module, outputs, tf.sub(responseOf(task, outputs), y)));

    const joint = course.train({
      network,
      frozen: { ...frozen, ...fitLevel(course, errorOf) },
      loss(module, m, y) {
        const [outputs, rebuilt] = [resume(layer, m), resume(layer, module('restored'))];
        // L_epis = mean|z′ - z| - λ₁ · mean|m′ - m|
        const moved = tf.minimum(tf.abs(tf.sub(module('rebuilt'), module('standard'))), MOST_MOVED);
        const epistemic = tf.sub(
          rowMean(distance(rebuilt, outputs)),
          tf.mul(lambda1, rowMean(moved)),
        );
        // L = L_epis + λ₂ · L_alea
        return tf.add(epistemic, tf.mul(lambda2, aleatoric(module, outputs, y)));
      },
    });
    // A number's variance learns the training errors by heart long before the rebuilding is done.
    const trained =
      task === 'regression'
        ? retrainAfter(deeper, course, joint, (module, m, y) =>
            aleatoric(module, resume(layer, m), y),
          )
        : joint;
    return fitInflation(course, trained, (module, m, y) => ({
      errors: errorOf(m, y),
      variances: rowMean(head.variance(module, resume(layer, m))),
    }));
  },

  predict({ task, unit, outputs, at, from }, fitted, { layer }) {
    const module = fitted.with('x', at(layer));
    const rebuilt = (): Tensor => from(layer, module('restored')).outputs;
    return {
      scores: {
        // U_alea = σ²
        aleatoric: () =>
          inflate(module, tf.mean(VARIANCE_HEADS[task].variance(module, outputs), -1), unit),
        // U_epis = |ŷ′ - ŷ|
        epistemic: () =>
          tf.mul(distance(responseOf(task, rebuilt()), responseOf(task, outputs)), unit),
        epistemic_logit: () => distance(rebuilt(), outputs),
      },
    };
  },
};

const SCORES = {
  aleatoric: 'The predicted variance of the error: high where the data is noisy.',
  epistemic:
    'How far the prediction moves when the features are rebuilt: high where they are unfamiliar.',
};

export const cupid: PostHocMethod<Options>[] = [
  {
    ...shared,
    tasks: ['classification'],
    options: usualOptions,
    scores: {
      ...SCORES,
      epistemic_logit: 'The same on the logits, which a confident softmax cannot hide.',
    },
  },
  { ...shared, tasks: ['regression'], options: usualOptions, scores: SCORES, trainings: 2 },
  {
    ...shared,
    tasks: ['super-resolution'],
    // At the usual weight, rebuilding every pixel leaves the trunk no room for the variance.
    options: usualOptions.extend({ lambda2: weight(3, 'the aleatoric loss') }),
    scores: SCORES,
  },
];
