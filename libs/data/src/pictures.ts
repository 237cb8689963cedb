const LONGEST_SIDE = 112;

/** An image with values in [0, 1], as a PNG data URL. */
export async function pictureUrl(
  values: Float32Array,
  [height, width, channels]: [number, number, number],
): Promise<string> {
  const { sharpOf } = await import('./sources/images/pixels.ts');
  const data = new Uint8Array(Uint8ClampedArray.from(values, (value) => 255 * value));
  const png = await sharpOf({ data, width, height, channels })
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .png()
    .toBuffer();
  return `data:image/png;base64,${png.toString('base64')}`;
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
