import type { Layer, Model } from '@credence/compute';
import type { Manifest, MethodOptions, StoredTable } from '@credence/contracts';
import type { Reading } from '@credence/data';

import { survey } from '../bases/survey.ts';
import type { Bundle } from '../bundle.ts';
import { rootMethod } from '../catalogue.ts';
import { calibrateBundle } from '../evaluation/calibrate.ts';
import { meanSquaredError } from '../mathematics/gaussian-outputs.ts';
import { withWeights } from '../method.ts';
import { IMPORTED } from '../methods/imported.ts';
import { observe } from '../training/course.ts';
import type { Workbench } from '../training/fit.ts';
import { fitTarget, readSplit } from '../training/samples.ts';

export interface Adoption {
  dataset: StoredTable;
  reading: Reading;
  model: Model;
  /** The layer that gives logits in the order of the classes, a number in the label's unit, or an image. */
  output: string;
  options: MethodOptions;
}

const withLayer = ({ network, weights }: Model, layer: Layer): Model => ({
  network: { ...network, layers: [...network.layers, layer] },
  weights,
});

const alias = (name: string, source: string): Layer => ({
  kind: 'concat',
  name,
  sources: [source],
});

/** Ends a network in the outputs that every method expects. */
function withOutputs(
  { model, output: input, reading }: Adoption,
  target: Manifest['target'],
): Model {
  const name = IMPORTED.outputs;
  if (reading.preprocessing.upscale)
    return withLayer(model, { kind: 'clip', name, input, min: 0, max: 1 });
  if (!target) return withLayer(model, alias(name, input));
  return withWeights(withLayer(model, { kind: 'affine', name, input, units: 1 }), {
    [`${name}.scale`]: { shape: [1], values: Float32Array.of(1 / target.scale) },
    [`${name}.offset`]: { shape: [1], values: Float32Array.of(-target.mean / target.scale) },
  });
}

/** Makes a version of a network that was trained elsewhere. Its weights stay as they are. */
export async function adoptModel(workbench: Workbench, adoption: Adoption): Promise<Bundle> {
  const { db, executor } = workbench;
  const { dataset, reading, options } = adoption;
  const { preprocessing, label, classes } = reading;
  const task = dataset.profile.task!;
  const target = await fitTarget(db, dataset, reading);
  const { name: method, scores, errorScore, oodScore } = rootMethod('imported', task);
  const manifest: Manifest = {
    format: 3,
    method,
    options,
    bases: [],
    task,
    seed: 0,
    label,
    classes,
    target,
    conditional: true,
    cuts: [],
    scores: Object.keys(scores),
    errorScore,
    oodScore,
    explanations: [],
  };

  let model = withOutputs(adoption, target);
  const { cuts, stages } = survey({ manifest, model, preprocessing });
  const { name: last, shape } = stages.at(-1)!;
  model = withLayer(
    model,
    shape.length > 1
      ? { kind: 'globalAveragePool', name: IMPORTED.features, input: last }
      : alias(IMPORTED.features, last),
  );
  if (task !== 'classification') {
    const validation = await readSplit(db, dataset, { ...reading, target }, 'validation');
    const { errors } = observe(executor, model, validation, (forward, x, y) => ({
      errors: meanSquaredError(forward(x)(IMPORTED.outputs), y),
    }));
    const variance = errors!.values.reduce((sum, value) => sum + value, 0) / errors!.values.length;
    model = withWeights(model, {
      [IMPORTED.variance]: { shape: [1], values: Float32Array.of(variance) },
    });
  }
  return calibrateBundle(
    workbench,
    { manifest: { ...manifest, cuts }, model, preprocessing },
    dataset,
  );
}
