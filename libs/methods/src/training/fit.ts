import type { Executor } from '@credence/compute';
import type { EpochReport, Fitting, StoredTable } from '@credence/contracts';
import { readLabelledSamples, type Database } from '@credence/data';
import { calibrate } from '@credence/metrics';

import { readingOf, type Bundle } from '../bundle.ts';
import { methodNamed } from '../catalogue.ts';
import { createPredictor } from '../predictor.ts';
import { fitPostHoc } from './post-hoc.ts';
import { fitTrained } from './trained.ts';

export interface Workbench {
  db: Database;
  executor: Executor;
}

export interface FitRequest extends Omit<Fitting, 'base'> {
  base?: { reference: string; bundle: Bundle } | null;
  /** The sets that it will be measured on. Only their sizes are read. */
  ood?: StoredTable[];
  onEpoch?: (report: EpochReport, epochs: number) => void;
}

/** Fits on the training split, chooses on the validation split, and calibrates. Test rows stay unread. */
export async function fitBundle(workbench: Workbench, request: FitRequest): Promise<Bundle> {
  const method = methodNamed(request.method);
  const fitted = await (method.needsBase
    ? fitPostHoc(workbench, method, request)
    : fitTrained(workbench, method, request));
  const { inputs, labels } = await readLabelledSamples(
    workbench.db,
    request.dataset,
    readingOf(fitted),
    ['calibration'],
  );
  using predictor = createPredictor(workbench.executor, fitted);
  return { ...fitted, calibration: calibrate({ ...predictor.run(inputs), labels }) };
}
