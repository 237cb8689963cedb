import type { FloatArray } from '@credence/contracts';

// Super-resolution models learn to undo one exact filter, and libvips has another: it averages boxes
// before a large reduction.

/** Keys's cubic, with a = -0.5. */
function cubic(offset: number): number {
  const x = Math.abs(offset);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

interface Taps {
  sources: number[];
  weights: number[];
}

/** What each new position along one side is made of. The image is mirrored at its edges. */
function tapsOf(from: number, to: number, smooth: boolean): Taps[] {
  // A kernel that widens as the image shrinks prevents aliasing.
  const stretch = smooth ? Math.max(1, from / to) : 1;
  return Array.from({ length: to }, (_, i) => {
    const centre = ((i + 0.5) * from) / to - 0.5;
    const first = Math.ceil(centre - 2 * stretch);
    const places = Array.from({ length: Math.ceil(4 * stretch) }, (__, k) => first + k);
    const weights = places.map((place) => cubic((place - centre) / stretch));
    const total = weights.reduce((sum, weight) => sum + weight);
    return {
      sources: places.map((place) => {
        const folded = (place < 0 ? -1 - place : place) % (2 * from);
        return Math.min(folded, 2 * from - 1 - folded);
      }),
      weights: weights.map((weight) => weight / total),
    };
  });
}

/**
 * Resizes [height, width, channels] with values in [0, 1], and rounds to 8 bits as a saved file would.
 * @param smooth Without it, a shrunk image keeps its finest detail, and aliases.
 */
export function resizeBicubic(
  { shape, values }: FloatArray,
  height: number,
  width: number,
  smooth = true,
): FloatArray {
  const [oldHeight, oldWidth, channels] = shape as [number, number, number];
  const across = tapsOf(oldWidth, width, smooth);
  const line = new Float64Array(oldWidth * channels);
  const resized = new Float32Array(height * width * channels);
  let at = 0;
  for (const down of tapsOf(oldHeight, height, smooth)) {
    line.fill(0);
    for (const [k, weight] of down.weights.entries()) {
      const start = down.sources[k]! * line.length;
      for (let i = 0; i < line.length; i++) line[i]! += weight * values[start + i]!;
    }
    for (const { sources, weights } of across) {
      for (let c = 0; c < channels; c++) {
        let value = 0;
        for (let k = 0; k < sources.length; k++)
          value += weights[k]! * line[sources[k]! * channels + c]!;
        resized[at++] = Math.round(255 * Math.max(0, Math.min(1, value))) / 255;
      }
    }
  }
  return { shape: [height, width, channels], values: resized };
}
