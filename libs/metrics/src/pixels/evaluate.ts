import type { Operation } from '../calibration.ts';
import type { MetricName } from '../definitions.ts';
import { average, type Measure } from '../measures.ts';
import { canonicalOrder, reordered, type Scored, type Scores } from '../predictions.ts';
import { report, type Report } from '../report.ts';
import { psnrOf, SCORE_METRICS, type ImageMetrics } from './image.ts';

/** An image's score is the mean of its map. */
export interface MeasuredImages extends Scored {
  images: ImageMetrics[];
}

/** Each metric is an image's own, averaged. */
export function imageMeasures({ images, scores }: MeasuredImages): Measure[] {
  const mean = (name: MetricName, valueOf: (image: ImageMetrics) => number): Measure => ({
    ...average(name, Float64Array.from(images, valueOf), 'images'),
    undefinedBecause: 'In every image, the score or the error is the same on every pixel.',
  });
  return [
    mean('psnr', ({ mse }) => psnrOf(mse)),
    mean('rmse', ({ mse }) => Math.sqrt(mse)),
    mean('mae', ({ mae }) => mae),
    mean('mse', ({ mse }) => mse),
    ...Object.keys(scores).flatMap((score) =>
      SCORE_METRICS.map((name) => ({
        ...mean(name, ({ byScore }) => byScore[score]![name]),
        score,
      })),
    ),
  ];
}

export const imageErrors = (images: ImageMetrics[]): Float64Array =>
  Float64Array.from(images, ({ mae }) => mae);

/** Every metric and curve of super-resolution. Each set needs an image. */
export function evaluateImages(
  unordered: MeasuredImages,
  oodSets: Record<string, Scores>,
  operation: Operation,
): Report {
  const order = canonicalOrder([imageErrors(unordered.images)], unordered);
  const images = order.map((row) => unordered.images[row]!);
  const rows = { ...reordered(unordered, order), errors: imageErrors(images) };
  const work = 10 * images.length;
  return report(imageMeasures({ ...rows, images }), { ...rows, work }, oodSets, operation);
}
