import { badInput, DEFAULT_OPERATING_POINT, type TrialJob } from '@credence/contracts';
import { readLabelledSamples } from '@credence/data';
import { evaluate } from '@credence/metrics';

import { operationOf, readingOf, type Bundle } from '../bundle.ts';
import { createPredictor } from '../predictor.ts';
import type { Workbench } from '../training/fit.ts';

/** One metric of the predictions or of the error score, on the validation split. */
export async function validateBundle(
  { db, executor }: Workbench,
  bundle: Bundle,
  { dataset, metric }: Pick<TrialJob, 'dataset' | 'metric'>,
): Promise<number> {
  const { inputs, labels } = await readLabelledSamples(db, dataset, readingOf(bundle), [
    'validation',
  ]);
  using predictor = createPredictor(executor, bundle);
  const { metrics } = evaluate(
    { ...predictor.run(inputs), labels },
    {},
    operationOf(bundle, DEFAULT_OPERATING_POINT),
  );
  const { value, reason } = metrics.find(
    ({ name, score }) => name === metric && [null, bundle.manifest.errorScore].includes(score),
  )!;
  if (value === null) throw badInput(`${metric} has no value on the validation rows. ${reason}`);
  return value;
}
