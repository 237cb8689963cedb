import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { featuresOf, matchColumns, type NamedArrays } from '@credence/contracts';
import {
  fitPreprocessing,
  ingestTable,
  openDatabase,
  readLabelledSamples,
  readRows,
} from '@credence/data';

import { encodeSafetensors } from '../../libs/methods/src/bundles/safetensors.ts';

export interface Timing {
  seconds: number;
  accuracy: number;
  validationLoss: number;
}

/** Saves the very inputs and splits that Credence trains on, and returns the file's path. */
export async function exportForPeer(
  source: string,
  label: string,
  folder: string,
): Promise<string> {
  const file = join(folder, 'table.parquet');
  const options = { label, task: null, drop: [], keep: [] };
  const profile = await ingestTable({ source, options, earlier: [], target: file });
  const table = { reference: source, file, profile };
  const features = featuresOf(profile);
  using db = await openDatabase();
  const { columns } = await readRows(db, file, matchColumns(features, table), ['train']);
  const reading = {
    preprocessing: fitPreprocessing(features, columns),
    label,
    classes: profile.classes.map(({ name }) => name),
  };

  const arrays: NamedArrays = {};
  for (const split of ['train', 'validation', 'test'] as const) {
    const { inputs, labels } = await readLabelledSamples(db, table, reading, [split]);
    arrays[`${split}.x`] = inputs;
    arrays[`${split}.y`] = { shape: [labels.length], values: Float32Array.from(labels) };
  }
  const path = join(folder, 'peer.safetensors');
  writeFileSync(path, encodeSafetensors('F32', arrays));
  return path;
}

export function trainInPyTorch(
  path: string,
  method: string,
  seed: number,
  options: object,
): Timing & { version: string } {
  const args = [
    join(import.meta.dirname, 'tabular.py'),
    path,
    method,
    String(seed),
    JSON.stringify(options),
  ];
  // A pinned OpenBLAS kernel would slow the peer.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  return JSON.parse(
    execFileSync(process.env.PEER_PYTHON!, args, { encoding: 'utf8', env }),
  ) as Timing & { version: string };
}
