import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';

import {
  datasetOptions,
  OUTPUT_FILES,
  type NamedArrays,
  type StoredTable,
} from '@credence/contracts';
import { encodeSafetensors, openDatabase, readLabelledSamples, fitReading } from '@credence/data';
import { ingest } from '@credence/data/ingest';
import { zipSync } from 'fflate';

import { imageShape } from '../../libs/methods/src/options.ts';
import { findIn } from './report.ts';

export function zipOf(folder: string, parent: string): string {
  const files = findIn(folder, '*.*').map((file) => [relative(folder, file), readFileSync(file)]);
  const target = join(parent, `${basename(folder)}.zip`);
  writeFileSync(target, zipSync(Object.fromEntries(files), { level: 0 }));
  return target;
}

export function saveArrays(path: string, arrays: NamedArrays): string {
  writeFileSync(path, Buffer.concat(encodeSafetensors(arrays)));
  return path;
}

/** Saves the very inputs and splits that Credence trains on, in a file at `arrays`. */
export async function exportForPeer(
  source: string,
  label: string | null,
  parent: string,
  size?: number,
): Promise<{ table: StoredTable; arrays: string }> {
  const folder = mkdtempSync(join(parent, 'peer-'));
  const { profile } = await ingest(
    { file: source, options: datasetOptions.parse({ label }), earlier: [] },
    folder,
  );
  const at = (file: 'values' | 'index' | 'pixels'): string => join(folder, OUTPUT_FILES[file]);
  const table = {
    reference: source,
    values: at('values'),
    index: at('index'),
    pixels: at('pixels'),
    profile,
  };
  using db = await openDatabase();
  const { images } = profile;
  const reading = await fitReading(db, table, {
    image: images && imageShape(profile, size ?? Math.max(images.height, images.width)),
  });

  const arrays: NamedArrays = {};
  for (const split of ['train', 'validation', 'test'] as const) {
    const { inputs, labels } = await readLabelledSamples(db, table, reading, [split]);
    arrays[`${split}.x`] = inputs;
    arrays[`${split}.y`] = { shape: [labels.length], values: Float32Array.from(labels) };
  }
  return { table, arrays: saveArrays(join(folder, 'peer.safetensors'), arrays) };
}
