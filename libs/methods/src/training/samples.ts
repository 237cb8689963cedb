import type { Samples } from '@credence/compute';
import { LIMITS, type Manifest, type Split, type StoredTable } from '@credence/contracts';
import {
  meanAndScale,
  readLabelledSamples,
  readMeasuredSamples,
  readTargets,
  type Database,
  type Reading,
} from '@credence/data';

import { readPatches } from '../upscaling/patches.ts';
import { oneHot } from './one-hot.ts';

/** How a regression's labels are standardised. Null for the other tasks. */
export async function fitTarget(
  db: Database,
  dataset: StoredTable,
  reading: Reading,
): Promise<Manifest['target']> {
  if (dataset.profile.task !== 'regression') return null;
  return meanAndScale(await readTargets(db, dataset, reading.label));
}

/**
 * A split as a network trains on it, with targets shaped like its outputs.
 * Of more images than fit in memory, it is a random sample.
 */
export async function readSplit(
  db: Database,
  dataset: StoredTable,
  { target, ...reading }: Reading & Pick<Manifest, 'target'>,
  split: Split,
): Promise<Samples> {
  if (reading.preprocessing.upscale) return readPatches(db, dataset, reading.preprocessing, split);
  const { image } = reading.preprocessing;
  const most = image
    ? Math.floor(LIMITS.inputValues / (image[0] * image[1] * image[2]))
    : undefined;
  if (!target)
    return oneHot(
      await readLabelledSamples(db, dataset, reading, [split], most),
      reading.classes.length,
    );
  const { inputs, targets } = await readMeasuredSamples(db, dataset, reading, [split], most);
  const values = Float32Array.from(targets, (value) => (value - target.mean) / target.scale);
  return { inputs, targets: { shape: [values.length, 1], values } };
}
