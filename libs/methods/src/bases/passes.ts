import { randomNormal, randomUniform, tf, type Tensor } from '@credence/compute';
import { z } from 'zod';

import { responseOf } from '../mathematics/classification.ts';
import { varianceOf } from '../mathematics/gaussian-outputs.ts';
import { predictionKey } from '../mathematics/mixture.ts';
import type { Base } from './post-hoc.ts';

// For the methods that run a frozen base several times, each time disturbed in another way.

export const passesOption = (passes: number, most = 100): z.ZodDefault<z.ZodInt> =>
  z
    .int()
    .min(2)
    .max(most)
    .default(passes)
    .describe('Passes for a prediction, each with its own draws.');

export const rateOption = (rate: number): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).lt(1).default(rate).describe('The share of features that a pass drops.');

/** The outputs of each pass, on a new first axis. A pass's own tensors are freed before the next. */
export const repeat = (passes: number, run: (pass: number) => Tensor): Tensor =>
  tf.stack(Array.from({ length: passes }, (_, pass) => tf.tidy(() => run(pass))));

/** The variance of the passes' probabilities, numbers or pixels. */
export const disagreement = ({ task, unit }: Base, passes: Tensor): Tensor =>
  tf.mul(tf.mean(varianceOf(responseOf(task, passes)), -1), unit ** 2);

/** @param rate One for all rows, or one for each, shaped to broadcast. */
export function dropped(x: Tensor, rate: number | Tensor, pass: number, stream = 0): Tensor {
  const kept = tf.greaterEqual(randomUniform(x, predictionKey(pass), stream), rate);
  return tf.div(tf.mul(x, tf.cast(kept, 'float32')), tf.sub(1, rate));
}

/** Standard normal values for one row of x. */
export const noiseLike = (x: Tensor, pass: number): Tensor =>
  randomNormal(x, predictionKey(pass), 0);
