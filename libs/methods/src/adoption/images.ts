import { badInput, type ImportOptions, type NamedProfile } from '@credence/contracts';

import { sizeOf } from '../importers/graph/arrays.ts';
import type { ReadModel } from '../importers/read-model.ts';
import { imageShape } from '../options.ts';
import { shapeText } from './chain.ts';

type Shape = [height: number, width: number, channels: number];

/** For a model that takes any size. Most were trained at this one. */
const LONGEST_SIDE = 224;

/** The shape to which a dataset's images are brought for a model. */
export function fitImage(
  input: ReadModel['inputShape'],
  dataset: NamedProfile,
  { size }: ImportOptions,
): Shape {
  const { profile } = dataset;
  const images = profile.images!;
  const own = imageShape(profile, Math.min(LONGEST_SIDE, Math.max(images.height, images.width)))!;
  const [height = own[0], width = size[0] ?? own[1]] = size;
  const shape: Shape | undefined =
    input.length === 1
      ? unflattened(input[0]!, [height, width, own[2]])
      : // With no axis for them, it has one channel.
        [
          input[0] ?? height,
          input[1] ?? width,
          channelsOf([...input, 1].slice(0, Math.max(3, input.length)), dataset),
        ];
  if (!shape) {
    throw badInput(
      `${dataset.reference} holds images of ${shapeText(own)}, but the model reads a row of ${shapeText(input)} numbers. If they are pixels, give their height and width with --set size=H,W.`,
    );
  }
  if (size.length === 0 || (shape[0] === height && shape[1] === width)) return shape;
  throw badInput(
    `Option size is ${height} x ${width}, but the model reads only ${shapeText(input)}.`,
  );
}

/** An image with this many values: of the given size if that fits, or else a square. */
function unflattened(values: number, [height, width, channels]: Shape): Shape | undefined {
  const depths = [channels, 1, 3];
  const side = (depth: number): number => Math.round(Math.sqrt(values / depth));
  return [
    ...depths.map((depth): Shape => [height, width, depth]),
    ...depths.map((depth): Shape => [side(depth), side(depth), depth]),
  ].find((shape) => sizeOf(shape) === values);
}

export function channelsOf(
  input: ReadModel['inputShape'],
  { reference, profile }: NamedProfile,
): number {
  const channels = input[2] ?? profile.images!.channels;
  if (input.length === 3 && (channels === 1 || channels === 3)) return channels;
  throw badInput(
    `${reference} holds images, which have 1 or 3 channels, but the model reads ${shapeText(input)}.`,
  );
}
