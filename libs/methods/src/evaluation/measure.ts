import {
  DEFAULT_OPERATING_POINT,
  type Metric,
  type Split,
  type StoredTable,
} from '@credence/contracts';
import type { Operation, Report } from '@credence/metrics';

import { operationOf, type Bundle } from '../bundle.ts';
import type { Workbench } from '../training/fit.ts';
import type { Examiner, Predicted } from './examiner.ts';
import { createExaminer } from './tasks/index.ts';

export interface Measurement {
  dataset: StoredTable;
  splits: readonly Split[];
  ood: StoredTable[];
}

export async function predictAndMeasure(
  examiner: Examiner,
  { dataset, splits, ood }: Measurement,
  operation: Operation,
  folder?: string,
): Promise<Report & { familiar: Predicted; unfamiliar: Predicted[] }> {
  const familiar = await examiner.predictLabelled(dataset, splits, folder);
  const unfamiliar = [];
  for (const table of ood) unfamiliar.push(await examiner.predictOod(table));
  const oodSets = Object.fromEntries(unfamiliar.map((set) => [set.ood, set.scores]));
  return { familiar, unfamiliar, ...examiner.measure(familiar, oodSets, operation) };
}

/** The metrics alone, at the default operating point: no shifts, examples or files. */
export async function measureBundle(
  workbench: Workbench,
  bundle: Bundle,
  measurement: Measurement,
): Promise<Metric[]> {
  using examiner = createExaminer(workbench, bundle);
  const operation = operationOf(bundle, DEFAULT_OPERATING_POINT);
  return (await predictAndMeasure(examiner, measurement, operation)).metrics;
}
