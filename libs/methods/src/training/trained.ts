import { checkInputSize, methodOptions } from '@credence/contracts';
import { partsOf, fitReading } from '@credence/data';

import { withCuts } from '../bases/survey.ts';
import { trainedMethod } from '../catalogue.ts';
import { referenceRow } from '../explanations/reference.ts';
import { withWeights } from '../method.ts';
import { imageShape, settle } from '../options.ts';
import type { Fitted } from '../predictor.ts';
import type { FitRequest, Workbench } from './fit.ts';
import { fitNetwork } from './network.ts';
import { fitTarget, readSplit, readTraining } from './samples.ts';

/** Trains a new network. */
export async function fitTrained(
  { db, executor, mostHeld }: Workbench,
  request: FitRequest,
): Promise<Fitted> {
  const { dataset, seed, onEpoch, checkpoints } = request;
  const task = dataset.profile.task!;
  const method = trainedMethod(request.method, task);
  const options = settle(method.options.parse(request.options), dataset.profile);
  const image = imageShape(dataset.profile, options.size);
  if (image) {
    // Now, and not once the training would be lost. Only the training split can be streamed.
    const { validation, calibration, test } = dataset.profile.splits;
    checkInputSize(dataset.reference, [Math.max(validation, calibration, test), ...image]);
    for (const { reference, profile } of request.ood ?? [])
      checkInputSize(reference, [profile.rows, ...image]);
  }
  const reading = await fitReading(db, dataset, { scaling: options.scaling, image });
  const target = await fitTarget(db, dataset, reading);
  // SMOTE looks for neighbours among all the rows.
  const samples = await readTraining(
    db,
    dataset,
    { ...reading, target },
    options.oversample ? Infinity : mostHeld,
  );
  const { explainers = [] } = options;
  const { preprocessing, label, classes } = reading;
  const extras = referenceRow(explainers, preprocessing, samples.inputs);
  const model = fitNetwork(method, {
    executor,
    options,
    training: samples,
    validation: await readSplit(db, dataset, { ...reading, target }, 'validation'),
    parts: partsOf(preprocessing),
    seed,
    onEpoch: (report) => onEpoch?.(report, options.epochs),
    checkpoints,
  });

  return withCuts({
    manifest: {
      format: 3,
      target,
      conditional: false,
      cuts: [],
      method: method.name,
      options: methodOptions.parse(options),
      bases: [],
      task,
      seed,
      label,
      classes,
      scores: Object.keys(method.scores),
      errorScore: method.errorScore,
      oodScore: method.oodScore,
      explanations: [
        ...(method.explanations?.[preprocessing.image ? 'images' : 'tables'] ?? []),
        ...new Set(explainers),
      ],
    },
    model: withWeights(model, extras),
    preprocessing,
  });
}
