import { closeSync, openSync, readSync } from 'node:fs';
import { availableParallelism } from 'node:os';

import { checkInputSize, type FloatArray, type StoredTable } from '@credence/contracts';
import pMap from 'p-map';

import { stored, type Database } from './database.ts';
import { scanInto } from './scan.ts';
import type { Pixels } from './sources/images/pixels.ts';

export interface Placement extends Omit<Pixels, 'data'> {
  start: number;
  /** Of the small version, which follows the image. 0 if it has none. */
  smallChannels: number;
}

export interface PixelFile extends Disposable {
  placementOf(position: number): Placement;
  read(placement: Omit<Placement, 'smallChannels'>): Pixels;
}

export async function openPixels(
  db: Database,
  table: Pick<StoredTable, 'values' | 'pixels'> & { profile: { rows: number } },
): Promise<PixelFile> {
  const column = (name: string): Promise<Float64Array> =>
    scanInto(
      db,
      `SELECT ${name} FROM ${stored(table.values)}`,
      new Float64Array(table.profile.rows),
    );
  const [starts, widths, heights, depths, smallDepths] = [
    await column('pixels_at'),
    await column('width'),
    await column('height'),
    await column('channels'),
    await column('small_channels'),
  ];
  const file = openSync(table.pixels!, 'r');
  return {
    placementOf: (position) => ({
      start: starts[position]!,
      width: widths[position]!,
      height: heights[position]!,
      channels: depths[position]!,
      smallChannels: smallDepths[position]!,
    }),
    read({ start, width, height, channels }) {
      const data = new Uint8Array(width * height * channels);
      readSync(file, data, { position: start });
      return { data, width, height, channels };
    },
    [Symbol.dispose]: () => closeSync(file),
  };
}

/** Reads some of a dataset's images in one shape. */
export async function readImages(
  db: Database,
  table: StoredTable,
  positions: Uint32Array,
  shape: [number, number, number],
): Promise<FloatArray> {
  checkInputSize(table.reference, [positions.length, ...shape]);
  using file = await openPixels(db, table);
  return await fitImages(
    positions.length,
    (row) => file.read(file.placementOf(positions[row]!)),
    shape,
  );
}

/** Brings images to one shape, with values in [0, 1]: [rows, height, width, channels]. */
export async function fitImages(
  rows: number,
  imageAt: (row: number) => Pixels,
  [height, width, channels]: [number, number, number],
): Promise<FloatArray> {
  // Loaded here, so that a job on a table does not wait for the image library.
  const { sharpOf } = await import('./sources/images/pixels.ts');
  const size = height * width * channels;
  const values = new Float32Array(rows * size);
  const fit = async (row: number): Promise<void> => {
    let pixels = imageAt(row);
    if (pixels.width !== width || pixels.height !== height) {
      const resized = sharpOf(pixels).resize(width, height, { fit: 'fill', kernel: 'linear' });
      const { data, info } = await resized.raw().toBuffer({ resolveWithObject: true });
      pixels = { ...info, data };
    }
    convert(pixels, channels, values.subarray(row * size, (row + 1) * size));
  };
  await pMap(Array.from({ length: rows }).keys(), fit, { concurrency: 2 * availableParallelism() });
  return { shape: [rows, height, width, channels], values };
}

/** Grey is repeated for a colour model, and colour becomes its luma (ITU-R BT.601) for a grey one. */
export function convert(
  { data, channels: from }: Pick<Pixels, 'data' | 'channels'>,
  to: number,
  target: Float32Array,
): void {
  for (let i = 0; i < target.length; i++) {
    if (from === to) target[i] = data[i]! / 255;
    else if (from === 1) target[i] = data[Math.floor(i / to)]! / 255;
    else
      target[i] = (299 * data[3 * i]! + 587 * data[3 * i + 1]! + 114 * data[3 * i + 2]!) / 255_000;
  }
}
