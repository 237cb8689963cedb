import { SPLITS, type Split, type StoredTable } from '@credence/contracts';
import { countFittedImages, readImagePairs, type PredictedSet } from '@credence/data';
import { calibrateScores, evaluateImages, psnrOf, SCORE_METRICS } from '@credence/metrics';

import type { Fitted } from '../../predictor.ts';
import type { Workbench } from '../../training/fit.ts';
import { createUpscaler } from '../../upscaling/upscaler.ts';
import { withGroups } from '../columns.ts';
import type { Examiner } from '../examiner.ts';
import { MOST_OOD_SETS } from '../examples.ts';
import { misreadPixels } from '../misreading.ts';
import { familiarMerits, illustrate, oodMerits } from '../pixels/examples.ts';
import { openMaps, warnOfFullFile } from '../pixels/maps.ts';
import { streamImages, type Images, type MeasuredImage, type Wanted } from '../pixels/stream.ts';

interface Familiar extends Images {
  dataset: StoredTable;
  splits: readonly Split[];
}

export function superResolution(
  { db, executor }: Workbench,
  fitted: Fitted,
): Examiner<Images, Familiar> {
  const upscaler = createUpscaler(executor, fitted);
  const stream = (table: StoredTable, splits: readonly Split[], wanted: Wanted): Promise<Images> =>
    streamImages(upscaler, readImagePairs(db, table, fitted.preprocessing, splits), wanted);
  return {
    calibrate: async (dataset) =>
      calibrateScores((await stream(dataset, ['calibration'], {})).scores),
    async predictLabelled(dataset, splits, folder) {
      using mapsFile = folder === undefined ? undefined : openMaps(folder);
      const merits = familiarMerits(fitted.manifest);
      const images = await stream(dataset, splits, { merits, measured: true, mapsFile });
      return { ...withGroups(images), dataset, splits };
    },
    predictOod: (table) =>
      stream(table, SPLITS, { ood: table.reference, merits: oodMerits(table.reference) }),
    measure: evaluateImages,
    // Each shift would cost another pass of a large network.
    probe: () => ({ sets: [], metrics: [] }),
    columnsOf,
    countFitted: ({ dataset, splits }, trainedOn) =>
      countFittedImages(db, dataset, splits, trainedOn),
    examplesOf: (familiar, unfamiliar, operation) =>
      Promise.all(
        [familiar, ...unfamiliar.slice(0, MOST_OOD_SETS)].flatMap((set) =>
          illustrate(set, operation),
        ),
      ),
    warningsOf: ({ images }) => [
      ...misreadPixels(
        images.map(({ bicubicPsnr, mse }) => bicubicPsnr - psnrOf(mse)),
        fitted,
      ),
      ...warnOfFullFile(images.map(({ maps }) => maps)),
    ],
    [Symbol.dispose]: () => upscaler[Symbol.dispose](),
  };
}

function columnsOf({ names, images, scores }: Images): PredictedSet['columns'] {
  const column = (valueOf: (image: MeasuredImage) => number): Float64Array =>
    Float64Array.from(images, valueOf);
  const perScore = Object.keys(scores).flatMap((score) =>
    SCORE_METRICS.map((name) => [
      `${name}_${score}`,
      column(({ byScore }) => byScore[score]![name]),
    ]),
  );
  return {
    name: names,
    maps: images.map(({ maps }) => maps),
    psnr: column(({ mse }) => psnrOf(mse)),
    bicubic_psnr: column(({ bicubicPsnr }) => bicubicPsnr),
    mae: column(({ mae }) => mae),
    mse: column(({ mse }) => mse),
    ...Object.fromEntries(perScore),
  };
}
