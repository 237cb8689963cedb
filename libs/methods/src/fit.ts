import { train, type Executor, type Samples } from '@credence/compute';
import type { EpochReport, TrainJob } from '@credence/contracts';
import {
  readLabelledSamples,
  readTrainingSamples,
  type Database,
  type LabelledSamples,
} from '@credence/data';
import { calibrate } from '@credence/metrics';

import type { Bundle } from './bundle.ts';
import { methodNamed } from './catalogue.ts';
import { createPredictor } from './predictor.ts';

export interface Workbench {
  db: Database;
  executor: Executor;
}

/** Fits on the training split, stops on the validation split, and calibrates. Test rows stay unread. */
export async function fitBundle(
  { db, executor }: Workbench,
  job: Pick<TrainJob, 'dataset' | 'method' | 'options' | 'seed'>,
  onEpoch?: (report: EpochReport, epochs: number) => void,
): Promise<Bundle> {
  const { dataset, seed } = job;
  const method = methodNamed(job.method);
  const options = method.options.parse(job.options);
  const { reading, samples } = await readTrainingSamples(db, dataset);
  const { preprocessing, label, classes } = reading;
  const training = oneHot(samples, classes.length);
  const validation = oneHot(
    await readLabelledSamples(db, dataset, reading, ['validation']),
    classes.length,
  );
  const width = training.inputs.shape[1]!;

  const model = method.fit({
    options,
    features: width,
    classes: classes.length,
    train: (objective) =>
      train(objective, {
        executor,
        training,
        validation,
        options,
        seed,
        onEpoch: (report) => onEpoch?.(report, options.epochs),
      }),
  });

  const { inputs, labels } = await readLabelledSamples(db, dataset, reading, ['calibration']);
  using predictor = createPredictor(executor, method, model, width);
  return {
    manifest: {
      format: 1,
      method: method.name,
      task: 'classification',
      options,
      seed,
      label,
      classes,
      scores: Object.keys(method.scores),
      errorScore: method.errorScore,
      oodScore: method.oodScore,
    },
    model,
    preprocessing,
    calibration: calibrate({ ...predictor.predict(inputs), labels }),
  };
}

function oneHot({ inputs, labels }: LabelledSamples, classes: number): Samples {
  const values = new Float32Array(labels.length * classes);
  for (const [row, label] of labels.entries()) values[row * classes + label] = 1;
  return { inputs, targets: { shape: [labels.length, classes], values } };
}
