import {
  badInput,
  quote,
  type FloatArray,
  type Split,
  type StoredTable,
} from '@credence/contracts';

import { resizeBicubic } from './bicubic.ts';
import { textAt } from './cells.ts';
import type { Database } from './database.ts';
import { convert, openPixels } from './images.ts';
import type { Preprocessing } from './preprocessing.ts';
import { readRows } from './rows.ts';
import type { Pixels } from './sources/images/pixels.ts';

/** Both are [height, width, channels], with values in [0, 1]. */
export interface ImagePair {
  key: string;
  /** Its path in the dataset. */
  name: string;
  /** Absent unless the images come in groups. */
  group?: string | null | undefined;
  /** What the network reads: already enlarged, if the network keeps the size. */
  small: FloatArray;
  /** Cropped to a whole multiple of the factor. */
  full: FloatArray;
}

/**
 * Reads images for super-resolution, one at a time and at their own size.
 * @param zoom Shrinks an image first, with no smoothing, unless it came with a small version, whose making cannot be repeated.
 */
export async function* readImagePairs(
  db: Database,
  table: StoredTable,
  { image, upscale }: Preprocessing,
  splits: readonly Split[],
  zoom = 1,
): AsyncGenerator<ImagePair> {
  const { factor, enlargesFirst } = upscale!;
  const channels = image![2];
  const { positions, columns, keys, groupNames } = await readRows(db, table, [0], splits);
  using file = await openPixels(db, table);
  const images = keys().map((key, row) => ({
    key,
    name: textAt(columns[0]!, row) ?? key,
    group: groupNames?.[row],
    ...file.placementOf(positions[row]!),
  }));
  const tiny = images.find(({ width, height }) => Math.min(width, height) < factor);
  if (tiny) {
    throw badInput(
      `${quote(tiny.name)} of ${table.reference} is ${tiny.width} x ${tiny.height}, too small to shrink ${factor} times. Add the dataset again without it.`,
    );
  }

  for (const { key, name, group, ...placed } of images) {
    const [height, width] = [Math.floor(placed.height / factor), Math.floor(placed.width / factor)];
    const whole = topLeft(file.read(placed), [height * factor, width * factor, channels]);
    const start = placed.start + placed.width * placed.height * placed.channels;
    const { small, full } =
      table.profile.images!.scale === factor && placed.smallChannels > 0
        ? {
            full: whole,
            small: topLeft(file.read({ start, width, height, channels: placed.smallChannels }), [
              height,
              width,
              channels,
            ]),
          }
        : shrunk(whole, Math.ceil(zoom * height), Math.ceil(zoom * width), factor);
    yield {
      key,
      name,
      group,
      small: enlargesFirst ? resizeBicubic(small, full.shape[0]!, full.shape[1]!) : small,
      full,
    };
  }
}

/** What a network reads in order to enlarge an image. */
export function toEnlarge(pixels: Pixels, { image, upscale }: Preprocessing): FloatArray {
  const { factor, enlargesFirst } = upscale!;
  const { height, width } = pixels;
  const small = topLeft(pixels, [height, width, image![2]]);
  return enlargesFirst ? resizeBicubic(small, height * factor, width * factor) : small;
}

function shrunk(
  image: FloatArray,
  height: number,
  width: number,
  factor: number,
): Pick<ImagePair, 'small' | 'full'> {
  const full =
    image.shape[0] === height * factor && image.shape[1] === width * factor
      ? image
      : resizeBicubic(image, height * factor, width * factor, false);
  return { full, small: resizeBicubic(full, height, width) };
}

function topLeft(pixels: Pixels, shape: [number, number, number]): FloatArray {
  const [height, width, channels] = shape;
  const line = width * channels;
  const values = new Float32Array(height * line);
  for (let y = 0; y < height; y++) {
    const data = pixels.data.subarray(y * pixels.width * pixels.channels);
    convert({ ...pixels, data }, channels, values.subarray(y * line, (y + 1) * line));
  }
  return { shape, values };
}
