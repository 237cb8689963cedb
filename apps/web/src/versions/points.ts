// What the explorer draws, and which of those points it shows as samples.
import type { PointsQuery } from '@credence/client';

import { colourAt, GREY } from '../charts/colours.ts';
import type { Box, Layer } from '../charts/scatter.tsx';
import type { Version } from './version.ts';

export type PointSet = PointsQuery['comparison']['baseline']['analysis']['points'][number];

/** A set's name, and a position in it. */
type Chosen = [ood: string | null, position: number];

export const SHOWN = 6;
const WRONG = colourAt(5);
const OOD_COLOURS = [0, 6, 2, 4, 3].map(colourAt);

const valuesOf = ({ scores }: PointSet, score: string): number[] =>
  scores.find(({ name }) => name === score)!.values;

/** The evaluated rows in grey, with a classifier's mistakes over them, and then each OOD set. */
export function layersOf(
  { manifest }: Version,
  sets: PointSet[],
  x: string,
  y: string,
): (Layer & { ood: string | null })[] {
  return sets.flatMap((set, i) => {
    const { ood, errors } = set;
    const all = {
      ood,
      x: valuesOf(set, x),
      y: valuesOf(set, y),
      points: [...valuesOf(set, x).keys()],
    };
    if (ood !== null)
      return { ...all, label: ood, colour: OOD_COLOURS[(i - 1) % OOD_COLOURS.length]! };
    if (manifest.task !== 'classification') return { ...all, label: 'evaluated', colour: GREY };
    return [
      {
        ...all,
        label: 'right',
        colour: GREY,
        points: all.points.filter((point) => !errors![point]),
      },
      {
        ...all,
        label: 'wrong',
        colour: WRONG,
        points: all.points.filter((point) => errors![point]),
      },
    ];
  });
}

/** For those who do not drag. A larger value comes first. */
export const ORDERS = {
  'the highest': ({ y }: Layer, point: number): number => y[point]!,
  'the most doubtful': ({ x }: Layer, point: number): number => x[point]!,
  'the surest': ({ x }: Layer, point: number): number => -x[point]!,
};

/** Takes from each layer in turn, so that a large one does not crowd out the others. */
export function choose(
  layers: ReturnType<typeof layersOf>,
  wanted: Box | keyof typeof ORDERS,
): { chosen: Chosen[]; total: number } {
  const found = layers.map((layer) => {
    const { x, y, points } = layer;
    if (typeof wanted === 'string')
      return points.toSorted((a, b) => ORDERS[wanted](layer, b) - ORDERS[wanted](layer, a));
    return points.filter(
      (point) =>
        x[point]! >= wanted.x1 &&
        x[point]! <= wanted.x2 &&
        y[point]! >= wanted.y1 &&
        y[point]! <= wanted.y2,
    );
  });
  const chosen = Array.from({ length: SHOWN }).flatMap((_, rank) =>
    found.flatMap((points, i): Chosen[] =>
      rank < points.length ? [[layers[i]!.ood, points[rank]!]] : [],
    ),
  );
  return {
    chosen: chosen.slice(0, SHOWN),
    total: found.reduce((sum, { length }) => sum + length, 0),
  };
}
