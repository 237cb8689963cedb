import type { StoredTable } from '@credence/contracts';

import type { Bundle } from '../bundle.ts';
import type { Fitted } from '../predictor.ts';
import type { Workbench } from '../training/fit.ts';
import { createExaminer } from './tasks/index.ts';

/** Records what a version gives on the calibration split, from which its thresholds follow. */
export async function calibrateBundle(
  workbench: Workbench,
  fitted: Fitted,
  dataset: StoredTable,
): Promise<Bundle> {
  using examiner = createExaminer(workbench, fitted);
  return { ...fitted, calibration: await examiner.calibrate(dataset) };
}
