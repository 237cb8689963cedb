import { seededRandom } from '@credence/contracts';
import { describe, expect, test } from 'vitest';

import { encode, fitPreprocessing } from '../preprocessing.ts';
import { IMAGE_SHIFTS } from './images.ts';
import { perturbColumns } from './perturbation.ts';
import { shiftedCopies } from './shifts.ts';
import { tableShifts } from './tables.ts';

describe('images', () => {
  const shift = (kind, values, severity, side = Math.sqrt(values.length)) =>
    Array.from(
      IMAGE_SHIFTS[kind](
        Float32Array.from(values),
        { height: side, width: side, channels: values.length / side ** 2 },
        severity,
        seededRandom(0),
      ),
    );

  test('contrast shrinks about the mean, and the last rotation is a quarter turn', () => {
    expect(shift('contrast', [0, 1, 1, 0], 3)).toEqual([0.4, 0.6, 0.6, 0.4].map(Math.fround));
    expect([
      [3, 1, 4, 2],
      [2, 4, 1, 3],
    ]).toContainEqual(shift('rotation', [1, 2, 3, 4], 3));
  });

  test('blur spreads a dot by its deviation, within its own channel', () => {
    const dot = Array.from({ length: 3 * 40 ** 2 }, (_, i) => Number(i === 3 * (20 * 40 + 20)));
    const blurred = shift('blur', dot, 2, 40);
    expect(blurred.filter((value, i) => i % 3 > 0 && value > 0)).toEqual([]);
    expect(blurred.reduce((a, b) => a + b)).toBeCloseTo(1, 5);
    expect(Math.max(...blurred)).toBeCloseTo(1 / (2 * Math.PI * 2 ** 2), 2);
  });

  test('noise has its deviation, and stays within [0, 1]', () => {
    const noisy = shift('noise', new Float32Array(100 ** 2).fill(0.5), 2);
    expect(
      Math.sqrt(noisy.reduce((sum, value) => sum + (value - 0.5) ** 2, 0) / noisy.length),
    ).toBeCloseTo(0.1, 2);
    expect(Math.min(...shift('noise', new Float32Array(100), 3))).toBe(0);
  });
});

describe('tables', () => {
  const rows = { length: 400 };
  // Both numbers have mean 10 and deviation 2.
  const numbers = Float64Array.from(rows, (_, i) => (i % 2 ? 12 : 8));
  const cells = [numbers, numbers.slice(), Array.from(rows, (_, i) => (i % 2 ? 'high' : 'low'))];
  const fit = (scaling) =>
    fitPreprocessing([{ name: 'a' }, { name: 'b' }, { name: 'c' }], cells, scaling);
  const shifts = tableShifts(fit().features, cells);

  test.each([
    ['shifted', [4, -4]],
    ['rescaled', [6, -6]],
  ])('%s moves half of the numbers in each row', (kind, moves) => {
    const [a, b, c] = shifts[kind](3, seededRandom(0));
    expect(new Set(numbers.map((value, row) => a[row] + b[row] - 2 * value))).toEqual(
      new Set(moves),
    );
    expect(c).toEqual(cells[2]);
  });

  test('shuffled keeps every value ordinary, but parts them', () => {
    const [a, b] = shifts.shuffled(3, seededRandom(0));
    expect(new Set(a)).toEqual(new Set([8, 12]));
    expect(a.filter((value, row) => value === b[row]).length / 400).toBeCloseTo(0.5, 1);
  });

  test('a shift that would change nothing is left out', () => {
    const names = (columns) =>
      Array.from(
        shiftedCopies(
          fitPreprocessing(
            columns.map(() => ({ name: 'c' })),
            columns,
          ),
          { cells: columns },
        ),
        ({ name }) => name,
      );
    expect([names([cells[2]]), names([cells[2], cells[2]])]).toEqual([
      [],
      ['shuffled:1', 'shuffled:2', 'shuffled:3'],
    ]);
  });

  test('a perturbation adds about 0.5 to one min-max scaled column of each row', () => {
    const clean = encode(fit('min-max'), cells).values;
    const { inputs, columns } = perturbColumns(fit('min-max'), cells);
    const gains = inputs.values.map((value, i) => value - clean[i]);
    expect(Array.from(gains, (gain) => gain !== 0)).toEqual(
      Array.from(gains, (_, i) => columns[Math.floor(i / 3)] === i % 3),
    );
    expect(gains.reduce((a, b) => a + b) / 400).toBeCloseTo(0.5, 1);
  });
});
