import { badInput, type TrialJob } from '@credence/contracts';

import type { Bundle } from '../bundle.ts';
import type { Workbench } from '../training/fit.ts';
import { measureBundle } from './measure.ts';

/** One metric of the predictions or of the error score, on the validation split. */
export async function validateBundle(
  workbench: Workbench,
  bundle: Bundle,
  { dataset, metric }: Pick<TrialJob, 'dataset' | 'metric'>,
): Promise<number> {
  const { task, errorScore } = bundle.manifest;
  const metrics = await measureBundle(workbench, bundle, {
    dataset,
    splits: ['validation'],
    ood: [],
  });
  const { value, reason } = metrics.find(
    ({ name, score }) => name === metric && [null, errorScore].includes(score),
  ) ?? { value: null, reason: `It is not a metric of ${task}.` };
  if (value === null) throw badInput(`${metric} has no value on the validation rows. ${reason}`);
  return value;
}
