import { traced } from '@credence/compute/native';

import { survey } from '../../libs/methods/src/bases/survey.ts';
import { postHocMethod, trainedMethod } from '../../libs/methods/src/catalogue.ts';
import { settle } from '../../libs/methods/src/options.ts';
import { createPredictor } from '../../libs/methods/src/predictor.ts';
import { fitNetwork } from '../../libs/methods/src/training/network.ts';
import { oneHot } from '../../libs/methods/src/training/one-hot.ts';
import { fitPostHoc } from '../../libs/methods/src/training/post-hoc.ts';
import { samples } from './tensors.ts';

export const CLASSES = 3;

/** Three overlapping classes, in rows of any shape. */
export function labelled(rows: number, shape = [6], seed = 1) {
  const { values } = samples(
    rows,
    shape.reduce((a, b) => a * b),
    CLASSES,
    seed,
  ).inputs;
  return {
    inputs: { shape: [rows, ...shape], values },
    labels: Int32Array.from({ length: rows }, (_, row) => row % CLASSES),
  };
}

/** A version trained on arrays, with no dataset behind it. */
export function fitted(
  name: string,
  given = {},
  { executor = traced, shape = [6], rows = 300, training = labelled(rows, shape) } = {},
) {
  const method = trainedMethod(name, 'classification');
  const images =
    shape.length > 1 ? { height: shape[0], width: shape[1], channels: shape[2] } : null;
  const options = settle(method.options.parse(given), { images, rows, splits: { train: rows } });
  const parts = Int32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => i);
  const validation = labelled(Math.min(rows, 150), shape, 2);
  return {
    manifest: {
      method: name,
      options,
      bases: [],
      task: 'classification',
      scores: Object.keys(method.scores),
    },
    model: fitNetwork(method, {
      executor,
      options,
      training: oneHot(training, CLASSES),
      validation: oneHot(validation, CLASSES),
      parts,
      seed: 1,
    }),
    preprocessing: {
      image: images && shape,
      scaling: 'standard',
      features: Array.from(parts, () => ({ type: 'number', flagsMissing: false })),
    },
  };
}

export function predictions(version, inputs, executor = traced) {
  using predictor = createPredictor(executor, version);
  return predictor.run(inputs);
}

export const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** A post-hoc version on top of one of those. */
export function onTop(base, name: string, given = {}, { executor = traced } = {}) {
  const method = postHocMethod(name, base.manifest.task);
  const shapes = survey(base);
  const [training, validation] = [1, 2].map((seed) =>
    oneHot(labelled(64, shapes.cuts[0].shape, seed), CLASSES),
  );
  const parsed = method.options.parse(given);
  const options = method.settle?.(parsed, shapes, training.inputs.shape[0]) ?? parsed;
  return fitPostHoc(method, options, {
    executor,
    base,
    survey: shapes,
    training,
    validation,
    seed: 1,
  });
}
