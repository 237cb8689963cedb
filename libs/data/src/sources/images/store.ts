import { hash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import { pipeline } from 'node:stream/promises';

import { badInput, LIMITS, pastLimit, quote } from '@credence/contracts';
import { pMapIterable } from 'p-map';

import { columnsUpTo } from '../../database.ts';
import type { Intake, Source } from '../source.ts';
import type { Pixels } from './pixels.ts';

/** Where each image is in the file of pixels. A small version follows its full-size image. */
const PLACEMENT = ['pixels_at', 'width', 'height', 'channels', 'small_channels'];

export interface Item {
  /** The first is the image's name. */
  cells: string[];
  /** The image, then its small version if it has one. */
  load(): Promise<Pixels[]>;
}

export type ImageTable = Pick<Source, 'names' | 'verbatim' | 'implied' | 'warnings' | 'typed'>;

/** Decodes the images into one file of pixels, and gives a row for each. */
export async function storeImages(
  { db, pixels, report, mostImages = Infinity }: Intake,
  table: ImageTable,
  all: Item[],
): Promise<Source> {
  const step = Math.max(1, Math.ceil(all.length / mostImages));
  const items = all.filter((_, i) => i % step === 0);
  if (items.length === 0) throw badInput('There are no images.');
  if (all.length > LIMITS.files) throw pastLimit('The dataset', LIMITS.files, 'images');
  const columns = [
    ...[...columnsUpTo(table.names.length), 'digest'].map((name) => `${name} VARCHAR`),
    ...PLACEMENT.map((name) => `${name} DOUBLE`),
  ];
  await db.query(`CREATE OR REPLACE TABLE images (${columns.join()})`);
  const appender = await db.connection.createAppender('images');
  let scale: number | null = null;

  async function* decoded(): AsyncGenerator<Uint8Array> {
    // Several for each core, as an image's reading waits in the same pool as others' decoding.
    const concurrency = 4 * availableParallelism();
    let [row, at] = [0, 0];
    for await (const [image, small] of pMapIterable(items, (item) => item.load(), {
      concurrency,
    })) {
      const { cells } = items[row++]!;
      const { data, width, height, channels } = image!;
      if (small) scale = scaleOf(cells[0]!, image!, small, scale);
      for (const cell of [...cells, hash('sha256', data)]) appender.appendVarchar(cell);
      for (const value of [at, width, height, channels, small?.channels ?? 0])
        appender.appendDouble(value);
      appender.endRow();

      at += data.length + (small?.data.length ?? 0);
      if (at > LIMITS.unpackedBytes)
        throw pastLimit('The size of the decoded images', LIMITS.unpackedBytes, 'bytes');
      if (row % Math.ceil(items.length / 100) === 0)
        report({ stage: 'decoding', fraction: row / items.length });
      yield* small ? [data, small.data] : [data];
    }
  }
  await pipeline(decoded, createWriteStream(pixels, { highWaterMark: 2 ** 22 }));
  appender.closeSync();
  return { ...table, sql: 'FROM images', extras: ['digest', ...PLACEMENT], images: { scale } };
}

function scaleOf(name: string, full: Pixels, small: Pixels, usual: number | null): number {
  const scale = usual ?? Math.round(full.width / small.width);
  // Tools that shrink an image round its sides down.
  if (
    scale > 1 &&
    Math.floor(full.width / scale) === small.width &&
    Math.floor(full.height / scale) === small.height
  )
    return scale;
  throw badInput(
    `${quote(name)} is ${full.width} x ${full.height} and its small version ${small.width} x ${small.height}. Every small version must be smaller by one whole factor.`,
  );
}
