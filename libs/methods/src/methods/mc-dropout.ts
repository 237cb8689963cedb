import { denseStack, dropoutMask, tf, type Output, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { cutAt, lateStage, layerOption } from '../bases/layers.ts';
import { disagreement, dropped, passesOption, rateOption, repeat } from '../bases/passes.ts';
import { definePostHoc, type Base, type Survey } from '../bases/post-hoc.ts';
import { crossEntropy } from '../mathematics/classification.ts';
import { mixture, MIXTURE_SCORES, predictionKey } from '../mathematics/mixture.ts';
import { defineMethod } from '../method.ts';
import { backbone } from '../networks/backbones.ts';
import { classifierOptions, PAPER_BASELINE, regressorOptions } from '../options.ts';
import { byMember, fitRegression, predictRegression, REGRESSION_SCORES } from '../regression.ts';

// Gal and Ghahramani, "Dropout as a Bayesian Approximation", 2016.

const shared = {
  name: 'mc-dropout',
  description: 'Dropout before the last layer stays on, and several passes are averaged.',
};
const passes = passesOption(30, 1000);

/** A last layer's output in each pass: [passes, units, batch]. */
function withMasks(
  output: Output,
  last: string,
  options: { rate: number; passes: number },
): Tensor {
  const features = output('features');
  // Dropping a feature is zeroing its row of the kernel, so the backbone runs only once.
  const shape = [options.passes, 1, features.shape[1]!];
  const masks = dropoutMask(shape, options.rate, predictionKey(), 0);
  const kernels = tf.mul(tf.transpose(output(`${last}.kernel`)), masks);
  return denseStack(features, kernels, tf.expandDims(output(`${last}.bias`), 1));
}

const classifier = defineMethod({
  ...shared,
  tasks: ['classification'],
  options: classifierOptions.extend({ rate: rateOption(0.5), passes }),
  presets: { paper: PAPER_BASELINE },
  scores: MIXTURE_SCORES,
  errorScore: 'entropy',
  oodScore: 'mutual_information',

  fit: ({ options, input, classes, train }) =>
    train({
      network: backbone(input, options)
        .named('features')
        .dropout(options.rate)
        .dense(classes)
        .named('logits').network,
      loss: (output, _, y) => crossEntropy(output('logits'), y),
    }),

  predict: (output, options) => ({
    ...mixture(withMasks(output, 'logits', options)),
    features: () => output('features'),
  }),
});

const regressor = defineMethod({
  ...shared,
  tasks: ['regression'],
  options: regressorOptions.extend({ rate: rateOption(0.1), passes }),
  scores: REGRESSION_SCORES,
  errorScore: 'variance',
  oodScore: 'epistemic',

  fit(context) {
    const { input, options } = context;
    const features = backbone(input, options).named('features');
    features.dropout(options.rate).dense(1).named('mean');
    return fitRegression(context, features, (output) =>
      byMember(withMasks(output, 'mean', options)),
    );
  },

  predict: (output, options, unit) =>
    predictRegression(output, () => byMember(withMasks(output, 'mean', options)), unit),
});

export const mcDropout = [classifier, regressor];

const baseOptions = z.object({
  layer: layerOption('the last features'),
  rate: rateOption(0.5),
  passes: passesOption(30),
});
type BaseOptions = z.infer<typeof baseOptions>;

const onBase = {
  name: shared.name,
  description: "Drops a share of its base's features, in several passes.",
  options: baseOptions,
  settle: (options: BaseOptions, survey: Survey) => ({
    ...options,
    layer: cutAt(options.layer, survey, lateStage(survey)).name,
  }),
};

const passesOf = ({ at, from }: Base, { layer, rate, passes: count }: BaseOptions): Tensor =>
  repeat(count, (pass) => from(layer, dropped(at(layer), rate, pass)).outputs);

export const mcDropoutOnBase = [
  definePostHoc({
    ...onBase,
    tasks: ['classification'],
    scores: MIXTURE_SCORES,
    errorScore: 'entropy',
    oodScore: 'mutual_information',
    predict: (base, _, options) => ({
      scores: mixture(tf.transpose(passesOf(base, options), [0, 2, 1])).scores,
    }),
  }),
  definePostHoc({
    ...onBase,
    tasks: ['regression', 'super-resolution'],
    scores: { mc_dropout: "The variance of the passes' predictions." },
    errorScore: 'mc_dropout',
    oodScore: 'mc_dropout',
    predict: (base, _, options) => ({
      scores: { mc_dropout: () => disagreement(base, passesOf(base, options)) },
    }),
  }),
];
