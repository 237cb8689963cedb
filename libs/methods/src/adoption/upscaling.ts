import { badInput, type ImportOptions, type NamedProfile } from '@credence/contracts';
import type { Reading } from '@credence/data';

import type { ReadModel } from '../importers/read-model.ts';
import { extend, outputShape, precede, shapeText, type Chain } from './chain.ts';
import { channelsOf } from './images.ts';
import { normalisation } from './links.ts';

const DEFAULT_FACTOR = 4;
/** About the side of a training patch, as the network reads it. */
const PATCH = { small: 24, enlarged: 96 };
/** Each halving inside a network doubles what must divide its input's sides. */
const MULTIPLES = [1, 2, 4, 8, 16, 32, 64];

/** Fits an image-to-image network to a dataset for super-resolution. */
export function fitUpscaler(
  read: ReadModel,
  dataset: NamedProfile,
  options: ImportOptions,
): Chain & { reading: Reading } {
  const channels = channelsOf(read.inputShape, dataset);
  const { ratio, multiple } = probe(read, channels, dataset);
  const enlargesFirst = ratio === 1;
  const factor = enlargesFirst
    ? options.factor || (dataset.profile.images!.scale ?? DEFAULT_FACTOR)
    : ratio;
  if (options.factor && options.factor !== factor)
    throw badInput(
      `Option factor is ${options.factor}, but the model itself enlarges ${factor} times.`,
    );

  let step = multiple;
  if (enlargesFirst) while (step % factor !== 0) step += multiple;
  const side =
    step * Math.max(1, Math.round((enlargesFirst ? PATCH.enlarged : PATCH.small) / step));
  const { apply, undo } = normalisation(options, channels, 'channel');
  return {
    ...extend(precede(apply, read), undo),
    reading: {
      label: '',
      classes: [],
      preprocessing: {
        features: [],
        scaling: 'standard',
        image: [side, side, channels],
        upscale: { factor, enlargesFirst, multiple },
      },
    },
  };
}

/** How much a network enlarges, and the least number that must divide the sides that it reads. */
function probe(
  read: ReadModel,
  channels: number,
  { reference }: NamedProfile,
): { ratio: number; multiple: number } {
  let seen = 'fails on images of other sizes than it was saved with';
  for (const multiple of MULTIPLES) {
    // Odd multiples, so that a network which needs a larger one fails.
    const height = multiple * (2 * Math.ceil(8 / multiple) + 1);
    const input = [height, height + 2 * multiple, channels];
    let output: number[];
    try {
      output = outputShape(read, input);
    } catch {
      continue;
    }
    const ratio = Math.round(output[0]! / height);
    if (String(output) === String([ratio * height, ratio * input[1]!, channels]))
      return { ratio, multiple };
    seen = `turns ${shapeText(input)} into ${shapeText(output)}`;
  }
  throw badInput(
    `${reference} is for super-resolution, but the model, whose input is ${shapeText(read.inputShape)}, ${seen}. It must take an image of any size, and give one of that size or a whole multiple. If it should, export it with a free height and width.`,
  );
}
