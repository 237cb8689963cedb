import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';

import type { Samples, StreamedSamples } from '@credence/compute';
import {
  LIMITS,
  rowSize,
  type FloatArray,
  type Manifest,
  type Split,
  type StoredTable,
} from '@credence/contracts';
import {
  decodeSafetensors,
  encodeSafetensors,
  inputShapeOf,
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

type SplitReading = Reading & Pick<Manifest, 'target'>;

/** How many rows, with their targets, have this many values. */
const rowsIn = (values: number, { preprocessing, classes }: Reading): number =>
  Math.floor(values / (rowSize({ shape: [1, ...inputShapeOf(preprocessing)] }) + classes.length));

/**
 * A split as a network trains on it, with targets shaped like its outputs.
 * @param range By default all of its rows, or a random sample of more than fit in memory.
 */
export async function readSplit(
  db: Database,
  dataset: StoredTable,
  { target, ...reading }: SplitReading,
  split: Split,
  range: [start: number, end: number] = [0, rowsIn(LIMITS.inputValues, reading)],
): Promise<Samples> {
  if (reading.preprocessing.upscale) return readPatches(db, dataset, reading.preprocessing, split);
  if (!target)
    return oneHot(
      await readLabelledSamples(db, dataset, reading, [split], range),
      reading.classes.length,
    );
  const { inputs, targets } = await readMeasuredSamples(db, dataset, reading, [split], range);
  const values = Float32Array.from(targets, (value) => (value - target.mean) / target.scale);
  return { inputs, targets: { shape: [values.length, 1], values } };
}

/** A training keeps three copies of what it holds. */
const MOST_HELD = 2 ** 27;

/** Every row of the training split. Too many to hold are encoded once, into files that go with `db`. */
export async function readTraining(
  db: Database,
  dataset: StoredTable,
  reading: SplitReading,
  mostHeld = MOST_HELD,
): Promise<StreamedSamples> {
  const { train: rows } = dataset.profile.splits;
  if (rows <= rowsIn(mostHeld, reading)) return readSplit(db, dataset, reading, 'train', [0, rows]);
  const count = Math.ceil(rows / rowsIn(mostHeld / 4, reading));
  const size = Math.ceil(rows / count);
  const parts: (() => Samples)[] = [];
  for (let i = 0; i < count; i++) {
    // The last part takes a few rows of the one before, to be as large.
    const start = Math.min(i * size, rows - size);
    const path = db.scratchFile();
    await writeFile(
      path,
      encodeSafetensors({
        ...(await readSplit(db, dataset, reading, 'train', [start, start + size])),
      }),
    );
    parts.push(
      () =>
        decodeSafetensors<Float32Array>(readFileSync(path)) as Record<keyof Samples, FloatArray>,
    );
  }
  return { ...parts[0]!(), parts };
}
