import type { Random } from '@credence/contracts';

import type { ColumnValues } from '../cells.ts';
import type { Feature } from '../preprocessing.ts';

/** Severities count from 1. */
type Shift = (severity: number, random: Random) => ColumnValues[];

/** The shifts that mean something for these columns. */
export function tableShifts(features: Feature[], cells: ColumnValues[]): Record<string, Shift> {
  /** Changes about half of each row's numbers, in standard deviations from their column's mean. */
  const moving =
    (move: (z: number, severity: number, sign: number) => number): Shift =>
    (severity, random) => {
      const numeric = features.flatMap(({ type }, i) => (type === 'number' ? i : []));
      const moved = cells.map((column, i) =>
        numeric.includes(i)
          ? Float64Array.from(column as ArrayLike<unknown>, (cell) => Number(cell ?? NaN))
          : column,
      );
      for (let row = 0; row < cells[0]!.length; row++) {
        for (const i of random.shuffled(numeric).slice(0, Math.ceil(numeric.length / 2))) {
          const { mean, scale } = features[i] as Extract<Feature, { type: 'number' }>;
          const column = moved[i] as Float64Array;
          column[row] = mean + scale * move((column[row]! - mean) / scale, severity, random.sign());
        }
      }
      return moved;
    };

  return {
    ...(features.some(({ type }) => type === 'number') && {
      /** By 0.5, 1 or 2 standard deviations, either way. */
      shifted: moving((z, severity, sign) => z + sign * 2 ** (severity - 2)),
      /** To 2, 3 or 4 times as far from the mean. */
      rescaled: moving((z, severity) => z * (severity + 1)),
    }),
    ...(features.length > 1 && {
      /** A quarter, a half or all of the cells come from other rows: each is ordinary, but they do not belong together. */
      shuffled: (severity, random) =>
        cells.map((column) => {
          const mixed = column.slice();
          for (let row = 0; row < column.length; row++) {
            const other = column[random.below(column.length)];
            if (random.uniform() < 2 ** (severity - 3)) mixed[row] = other as never;
          }
          return mixed;
        }),
    }),
  };
}
