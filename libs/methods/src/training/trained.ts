import { checkInputSize } from '@credence/contracts';
import { partsOf, fitReading, readLabelledSamples } from '@credence/data';

import { referenceRow } from '../explanations/reference.ts';
import { withWeights, type TrainedMethod } from '../method.ts';
import { imageShape, settle } from '../options.ts';
import type { Fitted } from '../predictor.ts';
import type { FitRequest, Workbench } from './fit.ts';
import { fitNetwork } from './network.ts';

/** Trains a new network. */
export async function fitTrained(
  { db, executor }: Workbench,
  method: TrainedMethod,
  request: FitRequest,
): Promise<Fitted> {
  const { dataset, seed, onEpoch } = request;
  const options = settle(method.options.parse(request.options), dataset.profile);
  const image = imageShape(dataset.profile, options.size);
  if (image) {
    // Now, and not once the training would be lost.
    checkInputSize(dataset.reference, [
      Math.max(...Object.values(dataset.profile.splits)),
      ...image,
    ]);
    for (const { reference, profile } of request.ood ?? [])
      checkInputSize(reference, [profile.rows, ...image]);
  }
  const reading = await fitReading(db, dataset, { scaling: options.scaling, image });
  const samples = await readLabelledSamples(db, dataset, reading, ['train']);
  const { preprocessing, label, classes } = reading;
  const extras = referenceRow(options.explainers, preprocessing, samples.inputs);
  const model = fitNetwork(method, {
    executor,
    options,
    training: samples,
    validation: await readLabelledSamples(db, dataset, reading, ['validation']),
    classes: classes.length,
    parts: partsOf(preprocessing),
    seed,
    onEpoch: (report) => onEpoch?.(report, options.epochs),
  });

  return {
    manifest: {
      format: 3,
      target: null,
      conditional: false,
      cuts: [],
      method: method.name,
      options,
      bases: [],
      task: 'classification',
      seed,
      label,
      classes,
      scores: Object.keys(method.scores),
      errorScore: method.errorScore,
      oodScore: method.oodScore,
      explanations: [
        ...(method.explanations?.[preprocessing.image ? 'images' : 'tables'] ?? []),
        ...new Set(options.explainers),
      ],
    },
    model: withWeights(model, extras),
    preprocessing,
  };
}
