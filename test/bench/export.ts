import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { datasetOptions, OUTPUT_FILES, type NamedArrays } from '@credence/contracts';
import {
  encodeSafetensors,
  openDatabase,
  readLabelledSamples,
  readTrainingSamples,
} from '@credence/data';
import { ingest } from '@credence/data/ingest';

/** Saves the very inputs and splits that Credence trains on, and returns the file's path. */
export async function exportForPeer(
  source: string,
  label: string,
  folder: string,
): Promise<string> {
  const { profile } = await ingest(
    { file: source, options: datasetOptions.parse({ label }), earlier: [] },
    folder,
  );
  const table = {
    reference: source,
    values: join(folder, OUTPUT_FILES.values),
    index: join(folder, OUTPUT_FILES.index),
    profile,
  };
  using db = await openDatabase();
  const { reading } = await readTrainingSamples(db, table);

  const arrays: NamedArrays = {};
  for (const split of ['train', 'validation', 'test'] as const) {
    const { inputs, labels } = await readLabelledSamples(db, table, reading, [split]);
    arrays[`${split}.x`] = inputs;
    arrays[`${split}.y`] = { shape: [labels.length], values: Float32Array.from(labels) };
  }
  const path = join(folder, 'peer.safetensors');
  writeFileSync(path, Buffer.concat(encodeSafetensors(arrays)));
  return path;
}
