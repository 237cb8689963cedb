import { tf, type Sketch } from '@credence/compute';
import type { NamedArrays } from '@credence/contracts';
import { Matrix } from 'ml-matrix';

import { momentsOf, whitening } from '../mathematics/gaussians.ts';
import type { Course } from '../method.ts';

// An upscaler's channels all carry much the same colour. The fine detail, which is what foretells an
// error, lies in their small differences, and a module learns slowly from those unless they are magnified.

/** What a module's learned layers read, and the weights of the layers up to there. */
interface Front {
  input: Sketch;
  frozen: NamedArrays;
}

/** Adds a fixed layer that leaves a standardised map's channels uncorrelated. */
export function whiten({ observe }: Course, { input: standard, frozen }: Front): Front {
  const { units, network } = standard;
  const { line } = observe({ network, weights: frozen }, 'training', (output) => ({
    // The middle line of each map is sample enough.
    line: tf.slice(output(standard.name), [0, standard.shape[0]! >> 1], [-1, 1]),
  }));
  const { values } = line!;
  const moments = momentsOf({ shape: [values.length / units, units], values });
  const kernel = Matrix.from1DArray(units, units, whitening(moments, moments)).transpose();
  return {
    input: standard.conv(units, 1).named('whitened'),
    frozen: {
      ...frozen,
      'whitened.kernel': {
        shape: [1, 1, units, units],
        values: Float32Array.from(kernel.to1DArray()),
      },
    },
  };
}
