import { tf, type Tensor } from '@credence/compute';
import { badInput, task as tasks } from '@credence/contracts';
import { z } from 'zod';

import { cutAt, layerOption } from '../bases/layers.ts';
import {
  disagreement,
  dropped,
  noiseLike,
  passesOption,
  rateOption,
  repeat,
} from '../bases/passes.ts';
import { definePostHoc, type Survey } from '../bases/post-hoc.ts';

// Mi et al., "Training-Free Uncertainty Estimation for Dense Regression: Sensitivity as a Surrogate", 2022.

const shared = { tasks: tasks.options };

const deviation = (usual: number, unit: string): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().default(usual).describe(`The noise's standard deviation, ${unit}.`);

/** The bits of `turn` mirror an image down, mirror it across, and swap its axes: 4 rotations x flip. */
function orient(x: Tensor, turn: number, undo = false): Tensor {
  const axes = [1, 2].filter((axis) => turn & axis);
  const mirror = (image: Tensor): Tensor => (axes.length > 0 ? tf.reverse(image, axes) : image);
  const swap = (image: Tensor): Tensor => (turn & 4 ? tf.transpose(image, [0, 2, 1, 3]) : image);
  return undo ? mirror(swap(x)) : swap(mirror(x));
}

export const inRotate = definePostHoc({
  ...shared,
  name: 'in-rotate',
  description: 'Shows its base an image in all eight rotations and mirrorings.',
  options: z.object({}),
  scores: { in_rotate: 'The variance of the predictions.' },
  errorScore: 'in_rotate',
  oodScore: 'in_rotate',

  settle(options, { cuts }) {
    if (cuts[0]!.shape.length > 1) return options;
    throw badInput('in-rotate turns images, and this base reads a table. Try in-noise.');
  },

  predict(base) {
    const x = base.at('x');
    const dense = base.outputs.rank > 2;
    // A classifier of oblong images cannot take them on their side.
    const turns = dense || x.shape[1] === x.shape[2] ? 8 : 4;
    const turned = (turn: number): Tensor => {
      if (turn === 0) return tf.clone(base.outputs);
      const { outputs } = base.from('x', orient(x, turn));
      return dense ? orient(outputs, turn, true) : outputs;
    };
    return { scores: { in_rotate: () => disagreement(base, repeat(turns, turned)) } };
  },
});

export const inNoise = definePostHoc({
  ...shared,
  name: 'in-noise',
  description: "Adds Gaussian noise to its base's input, in several passes.",
  options: z.object({
    deviation: deviation(0.02, 'on pixels in [0, 1], or on columns as the base reads them'),
    passes: passesOption(8),
  }),
  scores: { in_noise: 'The variance of the predictions.' },
  errorScore: 'in_noise',
  oodScore: 'in_noise',

  predict(base, _, options) {
    const x = base.at('x');
    const noisy = (pass: number): Tensor =>
      base.from('x', tf.add(x, tf.mul(options.deviation, noiseLike(x, pass)))).outputs;
    return { scores: { in_noise: () => disagreement(base, repeat(options.passes, noisy)) } };
  },
});

const inner = { layer: layerOption('the middle one'), passes: passesOption(8) };

const inTheMiddle = <Options extends { layer: string }>(
  options: Options,
  survey: Survey,
): Options => ({
  ...options,
  layer: cutAt(options.layer, survey, survey.stages[survey.stages.length >>> 1]!).name,
});

export const medDropout = definePostHoc({
  ...shared,
  name: 'med-dropout',
  description: 'Drops a share of an inner layer of its base, in several passes.',
  options: z.object({ ...inner, rate: rateOption(0.1) }),
  scores: { med_dropout: 'The variance of the predictions.' },
  errorScore: 'med_dropout',
  oodScore: 'med_dropout',
  settle: inTheMiddle,

  predict(base, _, { layer, rate, passes }) {
    const thinned = (pass: number): Tensor =>
      base.from(layer, dropped(base.at(layer), rate, pass)).outputs;
    return { scores: { med_dropout: () => disagreement(base, repeat(passes, thinned)) } };
  },
});

export const medNoise = definePostHoc({
  ...shared,
  name: 'med-noise',
  description: 'Adds Gaussian noise to an inner layer of its base, in several passes.',
  options: z.object({ ...inner, deviation: deviation(0.1, "as a share of each feature's value") }),
  scores: { med_noise: 'The variance of the predictions.' },
  errorScore: 'med_noise',
  oodScore: 'med_noise',
  settle: inTheMiddle,

  predict(base, _, options) {
    const m = base.at(options.layer);
    const noisy = (pass: number): Tensor =>
      base.from(options.layer, tf.mul(m, tf.add(1, tf.mul(options.deviation, noiseLike(m, pass)))))
        .outputs;
    return { scores: { med_noise: () => disagreement(base, repeat(options.passes, noisy)) } };
  },
});
