import { dirname } from 'node:path';

import { SPLITS, type EvaluateJob, type EvaluationSummary } from '@credence/contracts';
import { writePredictions } from '@credence/data';
import { thresholdsOf } from '@credence/metrics';

import { CONDITIONAL, operationOf, type Bundle } from '../bundle.ts';
import type { Workbench } from '../training/fit.ts';
import { countGroups, tabulate } from './columns.ts';
import { predictAndMeasure } from './measure.ts';
import { createExaminer } from './tasks/index.ts';

/** Predicts every row, writes the predictions to `target`, and measures them. */
export async function evaluateBundle(
  workbench: Workbench,
  bundle: Bundle,
  { trainedOn, dataset, split, ood, operatingPoint }: Omit<EvaluateJob, 'kind' | 'bundle'>,
  target: string,
): Promise<EvaluationSummary> {
  const { classes, conditional } = bundle.manifest;
  const operation = operationOf(bundle, operatingPoint);
  using examiner = createExaminer(workbench, bundle);
  const { familiar, unfamiliar, metrics, curves } = await predictAndMeasure(
    examiner,
    { dataset, splits: split === 'all' ? SPLITS : [split], ood },
    operation,
    dirname(target),
  );
  const probes = examiner.probe(familiar, operation);

  const sets = [familiar, ...unfamiliar, ...probes.sets].map((set) =>
    tabulate(set, examiner.columnsOf(set, operation), operation),
  );
  await writePredictions(workbench.db, target, classes, sets);

  const heldOut = split === 'test' && dataset.reference === trainedOn.reference;
  return {
    rows: sets[0]!.keys.length,
    groups: countGroups(familiar),
    ladder: examiner.ladderOf?.(await examiner.predictLabelled(trainedOn, ['calibration'])) ?? null,
    fittedRows: heldOut ? 0 : await examiner.countFitted(familiar, trainedOn),
    operatingPoint,
    thresholds: thresholdsOf(operation),
    metrics: [...metrics, ...probes.metrics],
    curves,
    depths: [],
    warnings: [...(conditional ? [CONDITIONAL] : []), ...examiner.warningsOf(familiar)],
    examples: await examiner.examplesOf(familiar, unfamiliar, operation),
  };
}
