import { quote } from '@credence/contracts';
import {
  absoluteErrors,
  accuracyOf,
  betterOrder,
  confusionOf,
  isNearChance,
  sum,
  varianceOf,
  type LabelledNumbers,
  type LabelledPredictions,
} from '@credence/metrics';

import type { Fitted } from '../predictor.ts';

// A model that was trained elsewhere, and does no better than no model, is probably fed wrongly.

/** Of the labels' standard deviation. */
const WORST_RMSE = 0.95;
/** In decibels. Adversarial training alone costs one or two. */
const MOST_BELOW_BICUBIC = 5;
const MOST_PAIRS = 3;

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const short = (value: number): number => Number(value.toPrecision(3));

function advise(finding: string, { manifest, preprocessing }: Fitted): string[] {
  const options = [
    preprocessing.image
      ? 'scale (255 is the usual one), mean, std and channels for its pixels'
      : 'columns for the order of its inputs, and scale, mean and std for their units',
    ...(manifest.task === 'classification' ? ['classes for the order of its outputs'] : []),
  ];
  return [
    `${finding}, which is likely a preprocessing mistake. Try "model import --set" with ${options.join('; ')}.`,
  ];
}

export function misreadClasses(predictions: LabelledPredictions, fitted: Fitted): string[] {
  if (!fitted.manifest.conditional) return [];
  const confusion = confusionOf(predictions);
  const accuracy = `Accuracy is ${percent(accuracyOf(confusion))}`;
  const order = betterOrder(confusion);
  if (!order) return isNearChance(confusion) ? advise(`${accuracy}, near chance`, fitted) : [];
  const names = fitted.manifest.classes.map(quote);
  const pairs = order.meanings
    .flatMap((meant, said) => (meant === said ? [] : `${names[said]} for ${names[meant]}`))
    .slice(0, MOST_PAIRS);
  return [
    `${accuracy}, but would be ${percent(order.accuracy)} with the classes in another order: the model says ${pairs.join(', ')}. The likely cause is the option classes. List them in the order of its outputs with "model import --set classes=...".`,
  ];
}

export function misreadNumbers(numbers: LabelledNumbers, fitted: Fitted): string[] {
  const squared = absoluteErrors(numbers).map((error) => error ** 2);
  const rmse = Math.sqrt(sum(squared) / squared.length);
  const deviation = Math.sqrt(varianceOf(numbers.targets));
  if (!fitted.manifest.conditional || deviation === 0 || rmse < WORST_RMSE * deviation) return [];
  return advise(
    `The rmse is ${short(rmse)}, and always predicting the mean gives ${short(deviation)}`,
    fitted,
  );
}

/** @param shortfalls How far each image's PSNR is below that of bicubic enlargement. */
export function misreadPixels(shortfalls: number[], fitted: Fitted): string[] {
  // The median, because bicubic enlargement is perfect on a blank image.
  const usual = shortfalls.toSorted((a, b) => a - b)[(shortfalls.length - 1) >>> 1]!;
  if (!fitted.manifest.conditional || usual < MOST_BELOW_BICUBIC) return [];
  return advise(`PSNR is typically ${usual.toFixed(1)} dB below bicubic enlargement`, fitted);
}
