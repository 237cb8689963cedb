import type { Pixels } from './sources/images/pixels.ts';

const THUMBNAIL_SIDE = 112;

/** As a PNG data URL, shrunk to fit within `side`, which by default is that of a stored image. */
export async function pixelsUrl(pixels: Pixels, side?: number, palette = false): Promise<string> {
  const { LARGEST_SIDE, sharpOf } = await import('./sources/images/pixels.ts');
  const png = await sharpOf(pixels)
    .resize(side ?? LARGEST_SIDE, side ?? LARGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .png({ palette })
    .toBuffer();
  return `data:image/png;base64,${png.toString('base64')}`;
}

/** The same for values in [0, 1]. It is a thumbnail unless `whole`. */
export function pictureUrl(
  values: Float32Array,
  [height, width, channels]: [number, number, number],
  { palette = false, whole = false } = {},
): Promise<string> {
  const data = new Uint8Array(new Uint8ClampedArray(values.map((value) => 255 * value)).buffer);
  return pixelsUrl(
    { data, width, height, channels },
    whole ? Math.max(height, width) : THUMBNAIL_SIDE,
    palette,
  );
}

const HEAT = [1, 0.25, 0];

/** The image, dimmed, and red in proportion to each pixel's share of the largest heat. */
export function heatMapUrl(
  image: Float32Array,
  heat: Float32Array,
  [height, width, channels]: [number, number, number],
): Promise<string> {
  const largest = heat.reduce((most, value) => Math.max(most, value), Number.MIN_VALUE);
  const blended = Float32Array.from({ length: 3 * heat.length }, (_, i) => {
    const pixel = Math.floor(i / 3);
    // The root lets more than the few hottest pixels show.
    const share = Math.sqrt(heat[pixel]! / largest);
    return share * HEAT[i % 3]! + 0.5 * (1 - share) * image[channels === 1 ? pixel : i]!;
  });
  return pictureUrl(blended, [height, width, 3]);
}

/** From black through purple and orange to pale yellow, ever lighter. */
const SCALE = [
  [0, 0, 0],
  [0.35, 0.05, 0.45],
  [0.75, 0.2, 0.3],
  [1, 0.55, 0.05],
  [1, 1, 0.65],
];
/** Few colours keep the file small. */
const SHADES = 32;

/** A value for each pixel, coloured from the 1st percentile to the 99th. */
export function mapUrl(
  values: Float32Array,
  height: number,
  width: number,
  whole = false,
): Promise<string> {
  const sorted = values.toSorted();
  const tail = Math.floor(values.length / 100);
  const [low, high] = [sorted[tail]!, sorted.at(-1 - tail)!];
  const coloured = new Float32Array(3 * values.length).map((_, i) => {
    const share = Math.max(0, Math.min(1, (values[Math.floor(i / 3)]! - low) / (high - low || 1)));
    const place = ((SCALE.length - 1) * Math.round(share * SHADES)) / SHADES;
    const [from, to] = [SCALE[Math.floor(place)]![i % 3]!, SCALE[Math.ceil(place)]![i % 3]!];
    return from + (place % 1) * (to - from);
  });
  return pictureUrl(coloured, [height, width, 3], { palette: true, whole });
}
