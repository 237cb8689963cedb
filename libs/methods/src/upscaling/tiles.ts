import type { FloatArray } from '@credence/contracts';

/** The longest side that a network is given at once, which bounds its memory. */
const TILE = 192;
/** Context around the part of a tile that is kept. */
const MARGIN = 16;

/** A tile's place along one axis. Its results are kept from `from` up to `to`. */
export interface Span {
  start: number;
  length: number;
  from: number;
  to: number;
}

/** Covers a side with the fewest tiles of one length. Starts and lengths are multiples of `multiple`. */
export function spansOf(side: number, multiple: number): Span[] {
  const roundUp = (value: number): number => multiple * Math.ceil(value / multiple);
  const padded = roundUp(side);
  if (side <= TILE) return [{ start: 0, length: padded, from: 0, to: side }];
  const margin = roundUp(MARGIN);
  const step = roundUp(side / Math.ceil(side / (TILE - 2 * MARGIN)));
  const length = Math.min(padded, step + 2 * margin);
  return Array.from({ length: Math.ceil(side / step) }, (_, i) => ({
    start: Math.max(0, Math.min(i * step - margin, padded - length)),
    length,
    from: i * step,
    to: Math.min(side, (i + 1) * step),
  }));
}

/** A window of an image. Past the image's end, its last row or column repeats. */
export function crop(
  { shape, values }: FloatArray,
  [top, left]: [number, number],
  [rows, columns]: [number, number],
): FloatArray {
  const [height, width, channels] = shape as [number, number, number];
  const window = new Float32Array(rows * columns * channels);
  for (let row = 0, to = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) {
      const pixel = Math.min(top + row, height - 1) * width + Math.min(left + column, width - 1);
      for (let c = 0; c < channels; c++) window[to++] = values[pixel * channels + c]!;
    }
  return { shape: [rows, columns, channels], values: window };
}

/** Copies the kept part of a tile's result, which is `ratio` times its size, into the whole. */
export function paste(
  tile: FloatArray,
  whole: FloatArray,
  down: Span,
  across: Span,
  ratio: number,
): void {
  const [, width, channels] = whole.shape as [number, number, number];
  const length = ratio * (across.to - across.from) * channels;
  for (let row = ratio * down.from; row < ratio * down.to; row++) {
    const pixel =
      (row - ratio * down.start) * tile.shape[1]! + ratio * (across.from - across.start);
    whole.values.set(
      tile.values.subarray(pixel * channels, pixel * channels + length),
      (row * width + ratio * across.from) * channels,
    );
  }
}
