import { readFile } from 'node:fs/promises';

import { interpret, scope, tf, toTensors } from '@credence/compute';
import { inputShapeOf } from '@credence/data';
import { notABundle } from '@credence/data/scoring';

import { unpackBundle, type Bundle } from '../bundle.ts';
import { predictionOf } from '../chain.ts';
import { answers } from '../predictor.ts';

/** Each part may be sound and yet not fit the others, which a blank row finds out. */
function tryOut(bundle: Bundle): Bundle {
  const { manifest, model, preprocessing } = bundle;
  using _tensors = scope();
  const forward = interpret(model.network, toTensors(model.weights));
  if (!preprocessing.upscale)
    answers(
      manifest,
      predictionOf(manifest, forward(tf.zeros([1, ...inputShapeOf(preprocessing)]))),
    );
  return bundle;
}

/** For a file that a user named, which may be anything, or from a later release. */
export const readBundle = (path: string, name: string): Promise<Bundle> =>
  readFile(path)
    .then(unpackBundle)
    .then(tryOut)
    .catch((error: unknown) => Promise.reject(notABundle(name, error)));
