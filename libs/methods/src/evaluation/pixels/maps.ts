import { join } from 'node:path';

import { OUTPUT_FILES, plural } from '@credence/contracts';
import { createNpz, type NpzWriter } from '@credence/data';

import type { Upscaled } from '../../upscaling/upscaler.ts';

const MOST_GIB = 1;

export const openMaps = (folder: string): NpzWriter =>
  createNpz(join(folder, OUTPUT_FILES.maps), MOST_GIB * 2 ** 30);

/** Gives what the names of the image's arrays start with, or null if the file is full. */
export function storeMaps(
  file: NpzWriter,
  row: number,
  { image, scores }: Upscaled,
): string | null {
  const prefix = `image${row}`;
  const levels = new Uint8ClampedArray(image.values.length);
  for (let i = 0; i < levels.length; i++) levels[i] = 255 * image.values[i]!;
  const maps = Object.entries(scores).map(([name, values]) => [
    `${prefix}_score_${name}`,
    { shape: image.shape.slice(0, 2), values },
  ]);
  const stored = file.add({
    [`${prefix}_prediction`]: { shape: image.shape, values: new Uint8Array(levels.buffer) },
    ...Object.fromEntries(maps),
  });
  return stored ? prefix : null;
}

export function warnOfFullFile(prefixes: (string | null)[]): string[] {
  if (!prefixes.includes(null)) return [];
  return [
    `${OUTPUT_FILES.maps} holds the maps of only ${prefixes.indexOf(null)} of the ${plural(prefixes.length, 'image')}: it stops at ${MOST_GIB} GiB or 65,535 arrays. The metrics cover every image.`,
  ];
}
