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

import { crop } from '../tiles.ts';

/** Each costs a pass of the base. They are shared evenly among the images. */
const MOST_PATCHES = 2000;

/** Where patches start, side by side, with the last one flush with the edge. */
const startsOf = (side: number, patch: number): number[] =>
  Array.from({ length: side < patch ? 0 : Math.ceil(side / patch) }, (_, i) =>
    Math.min(i * patch, side - patch),
  );

/** Cuts a split's images into patches of one size, each with its full-size version as the target. */
export async function readPatches(
  db: Database,
  dataset: StoredTable,
  preprocessing: Preprocessing,
  split: Split,
): Promise<Samples> {
  const [height, width] = preprocessing.image!;
  const { splits } = dataset.profile;
  const most = Math.ceil((MOST_PATCHES * splits[split]) / splits.train);
  const random = seededRandom(0);
  const [inputs, targets]: [FloatArray[], FloatArray[]] = [[], []];
  for await (const { small, full } of readImagePairs(db, dataset, preprocessing, [split])) {
    const ratio = full.shape[0]! / small.shape[0]!;
    const corners = startsOf(small.shape[0]!, height).flatMap((top) =>
      startsOf(small.shape[1]!, width).map((left) => [top, left] as const),
    );
    for (const [top, left] of random.shuffled(corners).slice(0, Math.ceil(most / splits[split]))) {
      inputs.push(crop(small, [top, left], [height, width]));
      targets.push(crop(full, [ratio * top, ratio * left], [ratio * height, ratio * width]));
    }
    if (inputs.length >= most) break;
  }
  if (inputs.length === 0) {
    const { factor, enlargesFirst } = preprocessing.upscale!;
    throw badInput(
      `The ${split} split of ${dataset.reference} has no image of ${height * (enlargesFirst ? 1 : factor)} pixels a side or more. Add more images, or larger ones.`,
    );
  }
  return { inputs: stacked(inputs), targets: stacked(targets) };
}

const stacked = (arrays: FloatArray[]): FloatArray =>
  stackRows(
    arrays.map(({ values }) => values),
    arrays[0]!.shape,
  );
