import { checkInputSize, type ImportJob } from '@credence/contracts';

import type { Bundle } from '../bundle.ts';
import { readModel, type ReadModel } from '../importers/read-model.ts';
import type { Workbench } from '../training/fit.ts';
import { adoptModel, type Adoption } from './adopt.ts';
import { fitInput } from './inputs.ts';
import { endInLogits, endInNumber } from './outputs.ts';
import { fitUpscaler } from './upscaling.ts';

export type ImportRequest = Pick<ImportJob, 'dataset' | 'options' | 'ood'>;

/** Makes a version of a model file, calibrated on a dataset. */
export const importBundle = async (
  workbench: Workbench,
  request: ImportRequest & Pick<ImportJob, 'file'>,
): Promise<Bundle> =>
  adoptModel(workbench, await adapt(workbench, await readModel(request.file), request));

/** Puts layers around a network, so that it reads a dataset and answers as a built-in one does. */
export async function adapt(
  { db }: Workbench,
  read: ReadModel,
  { dataset, options, ood }: ImportRequest,
): Promise<Adoption> {
  const { task, splits } = dataset.profile;
  if (task === 'super-resolution')
    return { dataset, options, ...fitUpscaler(read, dataset, options) };

  const { reading, chain } = await fitInput(db, read, dataset, options);
  const { image } = reading.preprocessing;
  if (image) {
    checkInputSize(dataset.reference, [Math.max(splits.calibration, splits.test), ...image]);
    for (const { reference, profile } of ood) checkInputSize(reference, [profile.rows, ...image]);
  }
  const end = task === 'classification' ? endInLogits : endInNumber;
  return { dataset, options, ...end(chain, { ...read, reading, dataset, options }) };
}
