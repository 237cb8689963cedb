import {
  compileInference,
  interpret,
  tf,
  toTensors,
  type Samples,
  type Tensor,
} from '@credence/compute';
import { rowSize } from '@credence/contracts';

import type { Base, PostHocContext } from '../bases/post-hoc.ts';
import { predictionOf } from '../chain.ts';
import type { Fitted } from '../predictor.ts';
import { courseOf, type CourseSetup } from './course.ts';

/** Features past this many values, a gigabyte, are computed again in every step. */
const MOST_CACHED = 2 ** 28;
/** A trace holds every layer's output, and an upscaler's maps never shrink. */
const PATCHES_AT_ONCE = 8;

/** The ways to train a module on a base. Call it in a scope, which then holds the base's weights. */
export function frozen(
  { manifest, model }: Pick<Fitted, 'manifest' | 'model'>,
  setup: Omit<CourseSetup, 'options'>,
  mostCached = MOST_CACHED,
): Pick<PostHocContext<unknown>, 'attach' | 'resume'> {
  // No loop owns these tensors, so no step can change them.
  const forward = interpret(model.network, toTensors(model.weights));
  const base = (x: Tensor, at?: string): Base => predictionOf(manifest, forward(x, at));
  const inputShape = setup.training.inputs.shape.slice(1);

  return {
    resume: (layer, value) => base(value, layer).outputs,

    attach(reads, options, targets = 'labels') {
      const [training, validation] = [setup.training, setup.validation].map((split) =>
        targets === 'inputs' ? { ...split, targets: split.inputs } : split,
      ) as [Samples, Samples];
      const prepare = (x: Tensor): Tensor => reads(base(x));
      const { shape } = tf.tidy(() => ({ shape: prepare(tf.zeros([1, ...inputShape])).shape }));
      const rows = training.inputs.shape[0]! + validation.inputs.shape[0]!;
      if (rows * rowSize({ shape }) > mostCached)
        return courseOf({ ...setup, options, training, validation }, { prepare }, shape.slice(1));

      using inference = compileInference(
        setup.executor,
        model,
        [inputShape],
        (run, x) => ({
          read: reads(predictionOf(manifest, run(x))),
        }),
        manifest.task === 'super-resolution' ? PATCHES_AT_ONCE : undefined,
      );
      const cached = (split: Samples): Samples => ({
        ...split,
        inputs: inference.run(model.weights, split.inputs).read!,
      });
      return courseOf({
        ...setup,
        options,
        training: cached(training),
        validation: cached(validation),
      });
    },
  };
}
