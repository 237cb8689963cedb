import { rowSize, type FloatArray, type Random } from '@credence/contracts';

interface Shape {
  height: number;
  width: number;
  channels: number;
}

/** Severities count from 1. */
type Shift = (image: Float32Array, shape: Shape, severity: number, random: Random) => Float32Array;

export const IMAGE_SHIFTS = {
  /** Gaussian, with a deviation of 0.05, 0.1 or 0.2. */
  noise(image, _, severity, random) {
    const deviation = 0.025 * 2 ** severity;
    return image.map((value) => Math.max(0, Math.min(1, value + deviation * random.normal())));
  },

  /** Gaussian, with a deviation of 2.5%, 5% or 7.5% of the longer side. */
  blur(image, { height, width, channels }, severity) {
    const deviation = 0.025 * severity * Math.max(height, width);
    return blurAxis(
      blurAxis(image, width, channels, deviation),
      height,
      width * channels,
      deviation,
    );
  },

  /** Down to 60%, 40% or 20%, about the image's mean. */
  contrast(image, _, severity) {
    const mean = image.reduce((sum, value) => sum + value, 0) / image.length;
    return image.map((value) => mean + (0.8 - 0.2 * severity) * (value - mean));
  },

  /** By 30°, 60° or 90°, either way. Each pixel takes the nearest one's value, so nothing blurs. */
  rotation(image, { height, width, channels }, severity, random) {
    const angle = (random.sign() * severity * Math.PI) / 6;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const rotated = new Float32Array(image.length);
    for (let pixel = 0; pixel < height * width; pixel++) {
      const down = Math.floor(pixel / width) - (height - 1) / 2;
      const across = (pixel % width) - (width - 1) / 2;
      const row = nearest((height - 1) / 2 + cos * down - sin * across, height);
      const column = nearest((width - 1) / 2 + sin * down + cos * across, width);
      for (let c = 0; c < channels; c++)
        rotated[pixel * channels + c] = image[(row * width + column) * channels + c]!;
    }
    return rotated;
  },
} satisfies Record<string, Shift>;

const nearest = (position: number, length: number): number =>
  Math.max(0, Math.min(length - 1, Math.round(position)));

/** Along an axis of `length` places that lie `stride` apart. The edges repeat. */
function blurAxis(
  image: Float32Array,
  length: number,
  stride: number,
  deviation: number,
): Float32Array {
  const reach = Math.ceil(2.5 * deviation);
  const weights = Float64Array.from({ length: 2 * reach + 1 }, (_, k) =>
    Math.exp(-(((k - reach) / deviation) ** 2) / 2),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return image.map((_, i) => {
    const place = Math.floor(i / stride) % length;
    let sum = 0;
    for (let k = -reach; k <= reach; k++) {
      const offset = Math.max(-place, Math.min(length - 1 - place, k));
      sum += weights[k + reach]! * image[i + offset * stride]!;
    }
    return sum / total;
  });
}

export function shiftImages(
  images: FloatArray,
  shift: Shift,
  severity: number,
  random: Random,
): FloatArray {
  const [, height, width, channels] = images.shape as [number, number, number, number];
  const size = rowSize(images);
  const values = new Float32Array(images.values.length);
  for (let at = 0; at < values.length; at += size)
    values.set(
      shift(images.values.subarray(at, at + size), { height, width, channels }, severity, random),
      at,
    );
  return { shape: images.shape, values };
}
