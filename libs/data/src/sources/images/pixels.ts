import { badInput, LIMITS, messageOf, pastLimit, quote } from '@credence/contracts';
import sharp, { type Sharp } from 'sharp';

// Images are decoded several at a time, so each gets one thread, and none is seen twice.
sharp.concurrency(1);
sharp.cache(false);

/** The usual input of an image classifier. A longer side is shrunk to this. */
export const LARGEST_SIDE = 224;

/** 8 bits a value, row by row, with 1 or 3 channels. */
export interface Pixels {
  data: Uint8Array;
  width: number;
  height: number;
  channels: number;
}

/** As a viewer shows it: upright, in sRGB, and over white where it is transparent. */
export async function decodeImage(
  name: string,
  bytes: Uint8Array,
  fullSize: boolean,
  mostPixels: number = LIMITS.pixels,
): Promise<Pixels> {
  try {
    const image = sharp(bytes, {
      autoOrient: true,
      failOn: 'error',
      limitInputPixels: mostPixels,
    }).flatten({ background: 'white' });
    return await toPixels(fullSize ? image : shrunk(image));
  } catch (error) {
    if (messageOf(error).includes('pixel limit'))
      throw pastLimit(quote(name), mostPixels, 'pixels');
    throw badInput(
      `${quote(name)} cannot be read as an image (${messageOf(error).split('\n')[0]}). Convert it to PNG or JPEG, or remove it.`,
    );
  }
}

export const sharpOf = ({ data, width, height, channels }: Pixels): Sharp =>
  sharp(data, { raw: { width, height, channels: channels as 1 | 3 } });

/** Brings an image from an array to the form that a decoded file has. */
export const fromArray = (pixels: Pixels, fullSize: boolean): Promise<Pixels> | Pixels =>
  fullSize || Math.max(pixels.width, pixels.height) <= LARGEST_SIDE
    ? greyIfPossible(pixels)
    : toPixels(shrunk(sharpOf(pixels)));

const shrunk = (image: Sharp): Sharp =>
  image.resize(LARGEST_SIDE, LARGEST_SIDE, {
    fit: 'fill',
    withoutEnlargement: true,
    kernel: 'linear',
  });

async function toPixels(image: Sharp): Promise<Pixels> {
  const { data, info } = await image
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return greyIfPossible({ data, width: info.width, height: info.height, channels: info.channels });
}

/** So that a grey image is the same however it was saved. */
function greyIfPossible(pixels: Pixels): Pixels {
  const { data, channels } = pixels;
  if (channels === 1) return pixels;
  const grey = new Uint8Array(data.length / 3);
  for (let i = 0, at = 0; i < grey.length; i++, at += 3) {
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return pixels;
    grey[i] = data[at]!;
  }
  return { ...pixels, data: grey, channels: 1 };
}
