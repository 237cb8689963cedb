import type { Samples } from '@credence/compute';
import {
  badInput,
  seededRandom,
  stackRows,
  type FloatArray,
  type Split,
  type StoredTable,
} from '@credence/contracts';
import { readImagePairs, type Database, type Preprocessing } from '@credence/data';

import { crop } from './tiles.ts';

/** Of the training split. Each costs a pass of the base. They are shared evenly among the images. */
const MOST_PATCHES = 3600;
/** A small image is covered at most this many times over: thrice in each orientation. */
const MOST_COVERS = 24;
/** A shrunk image has finer detail, and so prepares a module for sharper images than the dataset's. */
const ZOOMS = [1, 0.7, 0.5];

/** The ways to vary a patch. An enlargement is as hard after each, and a module then learns less by heart. */
interface Variation {
  /** Its bits mirror a square image down, mirror it across, swap its axes, and take its negative. */
  turn: number;
  /** For each channel, the one that it is taken from. */
  order: number[];
}

function varied({ shape, values }: FloatArray, { turn, order }: Variation): FloatArray {
  const [side, , channels] = shape as [number, number, number];
  const mirror = (place: number, bit: number): number => (turn & bit ? side - 1 - place : place);
  const turned = values.map((_, i) => {
    const pixel = Math.floor(i / channels);
    const [row, column] = [mirror(Math.floor(pixel / side), 1), mirror(pixel % side, 2)];
    const source = turn & 4 ? column * side + row : row * side + column;
    const value = values[source * channels + order[i % channels]!]!;
    return turn & 8 ? 1 - value : value;
  });
  return { shape, values: turned };
}

/** Square patches from random places and varied at random, each with its full-size version as the target. */
export async function readPatches(
  db: Database,
  dataset: StoredTable,
  preprocessing: Preprocessing,
  split: Split,
): Promise<Samples> {
  const [side, , channels] = preprocessing.image!;
  const { splits } = dataset.profile;
  const most = Math.ceil((MOST_PATCHES * splits[split]) / splits.train);
  const random = seededRandom(0);
  const [inputs, targets]: [FloatArray[], FloatArray[]] = [[], []];
  for (const [pass, zoom] of ZOOMS.entries())
    for await (const { small, full } of readImagePairs(db, dataset, preprocessing, [split], zoom)) {
      const ratio = full.shape[0]! / small.shape[0]!;
      const [height, width] = small.shape as [number, number];
      if (Math.min(height, width) < side) continue;
      const count = Math.min(
        most / splits[split] / ZOOMS.length,
        (MOST_COVERS * height * width) / side ** 2,
      );
      for (let i = 0; i < count; i++) {
        const [top, left] = [random.below(height - side + 1), random.below(width - side + 1)];
        const order: number[] = [];
        for (let c = 0; c < channels; c++) order.splice(random.below(c + 1), 0, c);
        const variation = { turn: random.below(16), order };
        const patch = (image: FloatArray, scale: number): FloatArray =>
          varied(crop(image, [scale * top, scale * left], [scale * side, scale * side]), variation);
        inputs.push(patch(small, 1));
        targets.push(patch(full, ratio));
      }
      if (inputs.length >= (most * (pass + 1)) / ZOOMS.length) break;
    }
  if (inputs.length === 0) {
    const { factor, enlargesFirst } = preprocessing.upscale!;
    throw badInput(
      `The ${split} split of ${dataset.reference} has no image of ${side * (enlargesFirst ? 1 : factor)} pixels a side or more. Add more images, or larger ones.`,
    );
  }
  return { inputs: stacked(inputs), targets: stacked(targets) };
}

const stacked = (arrays: FloatArray[]): FloatArray =>
  stackRows(
    arrays.map(({ values }) => values),
    arrays[0]!.shape,
  );
