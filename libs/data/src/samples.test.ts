import { sliceRows, SPLITS } from '@credence/contracts';
import { afterAll, describe, expect, test } from 'vitest';

import { ingest, scratchPath, zip } from '../../../test/support/files.ts';
import { flat } from '../../../test/support/images.ts';
import { patients } from '../../../test/support/tables.ts';
import { categoryFinder } from './categories.ts';
import {
  countFittedRows,
  openDatabase,
  probabilityColumns,
  readLabelledSamples,
  readSamples,
  writePredictions,
} from './index.ts';
import { fitPreprocessing } from './preprocessing.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());

// x: mean 2 and deviation 1, then a missing flag. colour: "07", "red", then any other.
const preprocessing = fitPreprocessing(
  [
    { name: 'x', type: 'number' },
    { name: 'colour', type: 'text' },
  ],
  [Float64Array.of(1, 3, NaN), ['red', '07', '07']],
);
const encoded = async (csv) => [
  ...(await readSamples(db, await ingest(csv), preprocessing)).inputs.values,
];

describe("a table is read through the model's preprocessing", () => {
  test.each([
    ['as in training', 'x,colour\n3,red', [1, 0, 0, 1, 0]],
    ['reordered, with a column more', 'Colour,note,X\nRED,hello,3', [1, 0, 0, 1, 0]],
    ['an unseen category', 'x,colour\n2,blue', [0, 0, 0, 0, 1]],
    ['a category that looks like a number', 'x,colour\n1,07', [-1, 0, 1, 0, 0]],
    ['an empty cell', 'x,colour,z\n,red,1', [0, 1, 0, 1, 0]],
    ['an extreme value', 'x,colour\n-99,red', [Math.fround(-2 - Math.log(100)), 0, 0, 1, 0]],
  ])('%s', async (_, csv, expected) => {
    expect(await encoded(csv)).toEqual(expected);
  });

  test('a column that is absent, or holds text for numbers, is named', async () => {
    await expect(encoded('x,shade\n1,red')).rejects.toThrow(
      'lacks a column that the model reads: "colour"',
    );
    await expect(encoded('x,colour\nlow,red')).rejects.toThrow('Column "x" of table@1 holds text');
  });

  test("a class keeps the model's index, and a strange label is refused", async () => {
    const read = async (csv) =>
      readLabelledSamples(
        db,
        await ingest(csv),
        { preprocessing, label: 'y', classes: ['a', 'b', 'c'] },
        SPLITS,
      );
    expect(
      [...(await read('x,colour,y\n1,red,b\n2,red,c')).labels].toSorted((a, b) => a - b),
    ).toEqual([1, 2]);
    await expect(read('x,colour,y\n1,red,d')).rejects.toThrow(
      'has the label "d", but the model knows only "a", "b", "c"',
    );
  });
});

test('min-max scaling gives a column one input, and an unseen category the next number', async () => {
  const table = await ingest('x,colour\n2,blue');
  const { inputs } = await readSamples(db, table, { ...preprocessing, scaling: 'min-max' });
  expect([...inputs.values]).toEqual([0.5, 0, 2]);
});

describe("images are read in the model's shape", async () => {
  const table = await ingest(
    zip({
      'red.png': await flat([255, 0, 0], 6, 3).png().toBuffer(),
      'grey.png': await flat([51, 51, 51], 2).png().toBuffer(),
    }),
  );
  const read = async (image) => (await readSamples(db, table, { features: [], image })).inputs;

  test.each([
    [1, [[0.2], [0.299]]],
    [
      3,
      [
        [0.2, 0.2, 0.2],
        [1, 0, 0],
      ],
    ],
  ])('with %i channels', async (channels, colours) => {
    for (const side of [2, 5]) {
      const inputs = await read([side, side, channels]);
      const rows = [0, 1]
        .map((row) => Array.from(sliceRows(inputs, row, row + 1).values))
        .toSorted((a, b) => a[0] - b[0]);
      expect(inputs.shape).toEqual([2, side, side, channels]);
      expect(rows).toEqual(
        colours.map((colour) =>
          Array.from({ length: side ** 2 }, () => colour.map(Math.fround)).flat(),
        ),
      );
    }
  });

  test('unless they would not fit in memory', async () => {
    await expect(read([20_000, 20_000, 1])).rejects.toThrow('at a smaller size');
  });
});

test('a boolean is found whether it is written as a word or a number', () => {
  const find = categoryFinder(['false', 'true']);
  expect([find('TRUE'), find(0), find('maybe')]).toEqual([1, 0, -1]);
});

test('a constant column is not blown up by rounding', () => {
  const { features } = fitPreprocessing(
    [{ name: 'x', type: 'number' }],
    [Float64Array.of(0.1, 0.1, 0.1)],
  );
  expect(features[0]).toMatchObject({ mean: 0.1, scale: 1 });
});

test('rows that a model was fitted on are counted, in any copy of its data', async () => {
  const trainedOn = await ingest(patients(300), { label: 'state' });
  const reading = fitPreprocessing(
    ['age', 'sugar'].map((name) => ({ name, type: 'number' })),
    [Float64Array.of(40, 50), Float64Array.of(4, 6)],
  );
  const count = async (table, splits) =>
    countFittedRows(db, await readSamples(db, table, reading, splits), trainedOn, reading);
  expect(await count(trainedOn, ['test'])).toBe(0);
  expect(await count(trainedOn, SPLITS)).toBe(240);
  expect(await count(await ingest(patients(300).replaceAll('\n', ',extra\n')), SPLITS)).toBe(240);
});

test('predictions are stored by key, with a column for each class and score', async () => {
  const path = scratchPath();
  const classes = ['A', 'a', 'it\'s "x"'];
  const columns = {
    ...probabilityColumns(classes, Float64Array.of(0.5, 0.25, 0.25)),
    score_doubt: Float64Array.of(3),
  };
  await writePredictions(db, path, classes, [
    { ood: null, keys: ['k'], columns: { label: ['a'], verdict: ['accept'], ...columns } },
    { ood: 'far@1', keys: ['k'], columns },
  ]);
  const numbers = { p_A: 0.5, 'p_a#1': 0.25, 'p_it\'s "x"': 0.25, score_doubt: 3 };
  expect(await db.query('FROM read_parquet(?)', [path])).toEqual([
    { id: 'k', ood: null, label: 'a', verdict: 'accept', ...numbers },
    { id: 'k', ood: 'far@1', label: null, verdict: null, ...numbers },
  ]);
});
