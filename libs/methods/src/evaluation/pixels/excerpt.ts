import type { Example, FloatArray } from '@credence/contracts';
import { mapUrl, pictureUrl, type ImagePair } from '@credence/data';
import { errorsOf, mapScores } from '@credence/metrics';

import type { Upscaled } from '../../upscaling/upscaler.ts';

/** In output pixels, which are shown one for one. */
const SIDE = 96;

/** The part of an image that an example shows. */
export interface Excerpt {
  shape: [number, number, number];
  /** With its pixels repeated, so that it lines up with the rest. */
  input: Float32Array;
  prediction: Float32Array;
  /** The absolute error, and each score. */
  maps: Record<string, Float32Array>;
}

/** Copies out the square with the most error, which is where the texture is. */
export function excerptOf({ small, full }: ImagePair, { image, scores }: Upscaled): Excerpt {
  const [fullHeight, fullWidth, channels] = full.shape as Excerpt['shape'];
  const [height, width] = [Math.min(SIDE, fullHeight), Math.min(SIDE, fullWidth)];
  const errorAt = (y: number, x: number, pixels: number): number => {
    const start = (y * fullWidth + x) * channels;
    return errorsOf(full.values, image.values, start, start + pixels * channels).mae;
  };

  let worst = { top: 0, left: 0, error: 0 };
  for (const top of startsOf(fullHeight, height)) {
    for (const left of startsOf(fullWidth, width)) {
      let error = 0;
      for (let y = top; y < top + height; y++) error += errorAt(y, left, width);
      if (error > worst.error) worst = { top, left, error };
    }
  }

  const fill = (
    depth: number,
    valueAt: (y: number, x: number, c: number) => number,
  ): Float32Array =>
    new Float32Array(height * width * depth).map((_, i) => {
      const pixel = Math.floor(i / depth);
      return valueAt(
        worst.top + Math.floor(pixel / width),
        worst.left + (pixel % width),
        i % depth,
      );
    });
  const cut = ({ shape, values }: FloatArray): Float32Array => {
    const [ratio, depth] = [fullWidth / shape[1]!, shape[2]!];
    return fill(
      depth,
      (y, x, c) => values[(Math.floor(y / ratio) * shape[1]! + Math.floor(x / ratio)) * depth + c]!,
    );
  };
  return {
    shape: [height, width, channels],
    input: cut(small),
    prediction: cut(image),
    maps: {
      error: fill(1, (y, x) => errorAt(y, x, 1)),
      ...mapScores(scores, (values) => cut({ shape: [fullHeight, fullWidth, 1], values })),
    },
  };
}

const startsOf = (length: number, side: number): number[] =>
  Array.from({ length: Math.ceil(length / side) }, (_, i) => Math.min(i * side, length - side));

export async function picturesOf({
  shape,
  input,
  prediction,
  maps,
}: Excerpt): Promise<Pick<Example, 'picture' | 'maps'>> {
  const coloured = Object.entries(maps).map(async ([name, values]) => ({
    name,
    picture: await mapUrl(values, shape[0], shape[1]),
  }));
  return {
    picture: await pictureUrl(input, shape),
    maps: [
      { name: 'prediction', picture: await pictureUrl(prediction, shape) },
      ...(await Promise.all(coloured)),
    ],
  };
}
