import { resizeBicubic, type ImagePair, type NpzWriter } from '@credence/data';
import {
  errorsOf,
  mapScores,
  measureImage,
  psnrOf,
  sum,
  type ImageMetrics,
} from '@credence/metrics';

import type { Runner } from '../../predictor.ts';
import type { Upscaled } from '../../upscaling/upscaler.ts';
import type { Predicted } from '../examiner.ts';
import { consider, type Merits, type Shortlist } from './examples.ts';
import { excerptOf } from './excerpt.ts';
import { storeMaps } from './maps.ts';

export interface Images extends Predicted {
  names: string[];
  shortlist: Shortlist;
  /** Empty unless the pixels were measured. */
  images: MeasuredImage[];
}

export interface MeasuredImage extends ImageMetrics {
  bicubicPsnr: number;
  maps: string | null;
}

export interface Wanted {
  ood?: string;
  merits?: Merits;
  measured?: boolean;
  mapsFile?: NpzWriter | undefined;
}

/** Upscales one image at a time, and keeps only a few numbers of each. Its score is the mean of its map. */
export async function streamImages(
  upscaler: Runner<Upscaled>,
  pairs: AsyncIterable<ImagePair>,
  { ood, merits = {}, measured = false, mapsFile }: Wanted,
): Promise<Images> {
  const rows: (Pick<ImagePair, 'key' | 'name' | 'group'> & { scores: Record<string, number> })[] =
    [];
  const images: MeasuredImage[] = [];
  const shortlist: Shortlist = new Map();
  for await (const pair of pairs) {
    const row = rows.length;
    const upscaled = upscaler.run(pair.small);
    const scores = mapScores(upscaled.scores, (map) => sum(map) / map.length);
    rows.push({ key: pair.key, name: pair.name, group: pair.group, scores });
    consider(shortlist, merits, { row, scores }, () => excerptOf(pair, upscaled));
    if (!measured) continue;
    images.push({
      ...measureImage(pair.full, upscaled.image.values, upscaled.scores),
      bicubicPsnr: bicubicPsnr(pair),
      maps: mapsFile ? storeMaps(mapsFile, row, upscaled) : null,
    });
  }
  const names = Object.keys(rows[0]!.scores);
  return {
    ood: ood ?? null,
    keys: () => rows.map(({ key }) => key),
    groupNames: rows[0]!.group === undefined ? undefined : rows.map(({ group }) => group!),
    names: rows.map(({ name }) => name),
    scores: Object.fromEntries(
      names.map((name) => [name, Float64Array.from(rows, ({ scores }) => scores[name]!)]),
    ),
    shortlist,
    images,
  };
}

function bicubicPsnr({ small, full }: ImagePair): number {
  const { values } = resizeBicubic(small, full.shape[0]!, full.shape[1]!);
  return psnrOf(errorsOf(full.values, values).mse);
}
