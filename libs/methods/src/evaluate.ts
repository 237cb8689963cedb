import {
  DEFAULT_OPERATING_POINT,
  SPLITS,
  type EvaluateJob,
  type EvaluationSummary,
} from '@credence/contracts';
import {
  countFittedRows,
  readLabelledSamples,
  readSamples,
  writePredictions,
  type PredictedSet,
} from '@credence/data';
import { evaluate } from '@credence/metrics';

import type { Bundle } from './bundle.ts';
import { methodNamed } from './catalogue.ts';
import type { Workbench } from './fit.ts';
import { createPredictor } from './predictor.ts';

/** Predicts every row, writes the predictions to `target`, and measures them. */
export async function evaluateBundle(
  { db, executor }: Workbench,
  { manifest, model, preprocessing, calibration }: Bundle,
  { trainedOn, dataset, split, ood }: Pick<EvaluateJob, 'trainedOn' | 'dataset' | 'split' | 'ood'>,
  target: string,
): Promise<EvaluationSummary> {
  const { label, classes, oodScore } = manifest;
  const splits = split === 'all' ? SPLITS : [split];
  const samples = await readLabelledSamples(db, dataset, { preprocessing, label, classes }, splits);
  using predictor = createPredictor(
    executor,
    methodNamed(manifest.method),
    model,
    samples.inputs.shape[1]!,
  );

  const familiar = {
    ...predictor.predict(samples.inputs),
    keys: samples.keys(),
    labels: samples.labels,
  };
  const unfamiliar: (PredictedSet & { ood: string })[] = [];
  for (const table of ood) {
    const { keys, inputs } = await readSamples(db, table, preprocessing);
    unfamiliar.push({ ...predictor.predict(inputs), keys: keys(), ood: table.reference });
  }
  await writePredictions(db, target, classes, [{ ...familiar, ood: null }, ...unfamiliar]);

  const heldOut = split === 'test' && dataset.reference === trainedOn.reference;
  const operatingPoint = DEFAULT_OPERATING_POINT;
  const oodScores = Object.fromEntries(unfamiliar.map((set) => [set.ood, set.scores]));
  return {
    rows: samples.labels.length,
    fittedRows: heldOut ? 0 : await countFittedRows(db, samples, trainedOn, preprocessing),
    operatingPoint,
    ...evaluate(familiar, oodScores, { calibration, operatingPoint, oodScore }),
  };
}
