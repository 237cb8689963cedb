import type { FloatArray } from '@credence/contracts';

import { pearson } from '../correlation.ts';
import { mapScores } from '../predictions.ts';
import type { Losses } from '../ranking.ts';
import { aurc, ause } from '../selective.ts';
import { eachOnce } from '../summaries.ts';
import { uce } from '../uce.ts';

/** A larger image's scores are judged on this many of its pixels. */
const MOST_PIXELS = 2 ** 21;
/** 100 dB, for an image with no error. */
const SMALLEST_MSE = 1e-10;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export const SCORE_METRICS = ['pearson', 'ause', 'uce'] as const;

export interface ImageErrors {
  mae: number;
  mse: number;
}

export interface ImageMetrics extends ImageErrors {
  /** `pearson` is NaN where the score or the error is constant. */
  byScore: Record<string, Record<(typeof SCORE_METRICS)[number], number>>;
}

export const psnrOf = (mse: number): number => -10 * Math.log10(Math.max(SMALLEST_MSE, mse));

/** Over the values from `start` up to `end`, which may be a whole image or one pixel's channels. */
export function errorsOf(
  truth: Float32Array,
  predicted: Float32Array,
  start = 0,
  end = truth.length,
): ImageErrors {
  let absolute = 0;
  let squared = 0;
  for (let i = start; i < end; i++) {
    const error = predicted[i]! - truth[i]!;
    absolute += Math.abs(error);
    squared += error * error;
  }
  return { mae: absolute / (end - start), mse: squared / (end - start) };
}

/**
 * @param truth [height, width, channels], in [0, 1].
 * @param maps Each score of each pixel.
 */
export function measureImage(
  truth: FloatArray,
  predicted: Float32Array,
  maps: Record<string, Float32Array>,
): ImageMetrics {
  const channels = truth.shape[2]!;
  const pixels = spreadOver(truth.values.length / channels);
  const [errors, squared] = [new Float64Array(pixels.length), new Float64Array(pixels.length)];
  for (let i = 0; i < pixels.length; i++) {
    const start = pixels[i]! * channels;
    ({ mae: errors[i], mse: squared[i] } = errorsOf(
      truth.values,
      predicted,
      start,
      start + channels,
    ));
  }
  const once = eachOnce(pixels.length);
  const byError = tally(errors, errors);
  const best = aurc(byError);
  const scores = new Float64Array(pixels.length);
  return {
    ...errorsOf(truth.values, predicted),
    byScore: mapScores(maps, (map) => {
      for (let i = 0; i < pixels.length; i++) scores[i] = map[pixels[i]!]!;
      const byScore = tally(scores, errors);
      const constant = byScore.sizes.length === 1 || byError.sizes.length === 1;
      return {
        pearson: constant ? NaN : pearson(scores, errors, once),
        ause: ause(aurc(byScore), best),
        uce: uce(scores, squared)(once),
      };
    }),
  };
}

/** One pixel from each of many equal stretches. A fixed step could fall in with the image's own period. */
function spreadOver(pixels: number): Uint32Array {
  const chosen = new Uint32Array(Math.min(pixels, MOST_PIXELS));
  const stretch = pixels / chosen.length;
  for (let i = 0; i < chosen.length; i++) {
    const [start, end] = [Math.floor(i * stretch), Math.floor((i + 1) * stretch)];
    chosen[i] = start + Math.floor(((i * GOLDEN) % 1) * (end - start));
  }
  return chosen;
}

/** Groups the losses by rising score, as float32. With no resamples to serve, that is faster than `rank`. */
function tally(scores: Float64Array, loss: Float64Array): Losses {
  // Each pixel becomes one 64-bit number, with its score on top, so that the native sort can be used.
  const pairs = new Int32Array(2 * scores.length);
  const floats = new Float32Array(pairs.buffer);
  for (let i = 0; i < scores.length; i++) {
    pairs[2 * i] = i;
    floats[2 * i + 1] = Math.abs(scores[i]!);
    pairs[2 * i + 1]! *= Math.sign(scores[i]!);
  }
  new BigInt64Array(pairs.buffer).sort();
  const [sizes, losses] = [new Int32Array(scores.length), new Float64Array(scores.length)];
  let group = -1;
  for (let at = 0; at < pairs.length; at += 2) {
    if (at === 0 || pairs[at + 1] !== pairs[at - 1]) group++;
    sizes[group]!++;
    losses[group]! += loss[pairs[at]!]!;
  }
  return { sizes: sizes.subarray(0, group + 1), losses, rows: scores.length };
}
