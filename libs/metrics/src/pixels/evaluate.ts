import type { Operation } from '../calibration.ts';
import type { MetricName } from '../definitions.ts';
import { meanOf, noValue, type Result } from '../intervals.ts';
import { canonicalSorter, mapScores, type Scores } from '../predictions.ts';
import { report, type Report } from '../report.ts';
import { psnrOf, SCORE_METRICS, type ImageMetrics } from './image.ts';

export interface MeasuredImages {
  images: ImageMetrics[];
  /** The mean of each map. */
  scores: Scores;
}

/** Every metric and curve of super-resolution: each is an image's own, averaged. Each set needs an image. */
export function evaluateImages(
  { images, scores }: MeasuredImages,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const average = (
    name: MetricName,
    score: string | null,
    valueOf: (image: ImageMetrics) => number,
  ): Result => {
    const values = Float64Array.from(images, valueOf).filter((value) => !Number.isNaN(value));
    const estimate =
      values.length > 0
        ? meanOf(name, values, 'images')
        : noValue('In every image, the score or the error is the same on every pixel.');
    return { ...estimate, name, score };
  };
  const own = [
    average('psnr', null, ({ mse }) => psnrOf(mse)),
    average('rmse', null, ({ mse }) => Math.sqrt(mse)),
    average('mae', null, ({ mae }) => mae),
    average('mse', null, ({ mse }) => mse),
    ...Object.keys(scores).flatMap((score) =>
      SCORE_METRICS.map((name) => average(name, score, ({ byScore }) => byScore[score]![name])),
    ),
  ];
  const errors = Float64Array.from(images, ({ mae }) => mae);
  const sort = canonicalSorter([errors, ...Object.values(scores)]);
  return report(own, mapScores(scores, sort), sort(errors), oodSets, operation);
}
