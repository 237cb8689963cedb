import { SPLITS } from '@credence/contracts';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { ingest, refusal, rowsOf, zip } from '../../../../test/support/files.ts';
import { patients } from '../../../../test/support/tables.ts';
import { deal, TENTHS } from './deal.ts';
import { firstEquals, numberOccurrences } from './equals.ts';

const label = 'state';
/** The table of patients with one more column, the sixth. */
const withColumn = (rows, name, cell) =>
  patients(rows)
    .trim()
    .split('\n')
    .map((line, i) => `${line},${i === 0 ? name : cell(i - 1)}`)
    .join('\n');
const bySplit = (rows, value) =>
  SPLITS.map((split) => rows.filter((row) => row.split === split).map(value));
const sixth = ({ cells }) => cells[5];

describe('stratified', () => {
  test('splits are 70/10/10/10 within each class', async () => {
    const states = bySplit(
      await rowsOf(await ingest(patients(300), { label })),
      ({ cells }) => cells[4],
    );
    expect(states.map(({ length }) => length)).toEqual([210, 30, 30, 30]);
    expect(states.map((each) => each.filter((state) => state === 'ill').length)).toEqual([
      70, 10, 10, 10,
    ]);
  });

  test('dealing gives out every row and keeps each split within a row of its share', async () => {
    await fc.assert(
      fc.property(fc.nat(500), fc.nat(5000), fc.nat(9), (first, second, turn) => {
        const known = deal(first, [0, 0, 0, 0], TENTHS, turn);
        const counts = deal(second, known, TENTHS, turn).map(
          (count, split) => count + known[split],
        );
        expect(counts.reduce((a, b) => a + b)).toBe(first + second);
        for (const [split, tenths] of TENTHS.entries())
          expect(Math.abs(counts[split] - (tenths / 10) * (first + second))).toBeLessThan(1);
      }),
    );
  });

  test('held-out rows that repeat training rows are reported, even under other ids', async () => {
    const lines = Array.from({ length: 100 }, (_, i) => `${1000 + 3 * i},${i % 3},${i % 2}`);
    const { profile } = await ingest(['id,x,y', ...lines].join('\n'), { label: 'y' });
    expect(profile.warnings).toContainEqual(
      expect.stringContaining('10 of 10 test rows also occur in training'),
    );
  });
});

describe('keys', () => {
  test('equal rows are found and numbered, however their hashes collide', async () => {
    const word = fc.constantFrom(0, 1, 2 ** 31, 2 ** 32 - 1);
    await fc.assert(
      fc.property(fc.array(fc.tuple(word, word), { maxLength: 600, size: 'max' }), (hashes) => {
        const texts = hashes.map(String);
        const first = firstEquals(Uint32Array.from(hashes.flat()));
        expect([...first]).toEqual(texts.map((text) => texts.indexOf(text)));
        expect([...numberOccurrences(first)]).toEqual(
          texts.map((text, i) => texts.slice(0, i + 1).filter((other) => other === text).length),
        );
      }),
      { numRuns: 30 },
    );
  });

  test('equal rows get different keys', async () => {
    const keys = (await rowsOf(await ingest('x,y\n1,a\n1,a\n2,b'))).map(({ key }) => key);
    expect(new Set(keys).size).toBe(3);
    expect(keys.filter((key) => key.endsWith('-2'))).toHaveLength(1);
  });

  test('an id column is the key, digit for digit', async () => {
    const keys = (await rowsOf(await ingest('id,x\n007,1\n9007199254740993,1'))).map(
      ({ key }) => key,
    );
    expect(keys.toSorted()).toEqual(['007', '9007199254740993']);
  });
});

describe('a later version keeps known rows in their splits', () => {
  const placed = async (table, pick = (cells) => cells) =>
    (await rowsOf(table)).map(({ split, cells }) => [split, ...pick(cells)].join());

  test('when rows and a column are added, and both are reordered', async () => {
    const first = await ingest(patients(200), { label });
    const [header, ...rows] = withColumn(400, 'extra', (i) => i % 7)
      .split('\n')
      .map((line) => line.split(',').toReversed().join());
    const second = await ingest([header, ...rows.toReversed()].join('\n'), { label }, [first]);
    expect(await placed(second, (cells) => cells.slice(1).toReversed())).toEqual(
      expect.arrayContaining(await placed(first)),
    );
    expect(second.profile.splits.train).toBe(280);
  });

  test('when an id column is added', async () => {
    const first = await ingest(patients(200), { label });
    const csv = withColumn(400, 'id', (i) => `p${i}`);
    const second = await ingest(csv, { label }, [first]);
    expect(second.profile.keyColumn).toBe(5);
    expect(await placed(second, (cells) => cells.slice(0, 5))).toEqual(
      expect.arrayContaining(await placed(first)),
    );
  });

  test('when a row with an id has its values corrected', async () => {
    const csv = withColumn(200, 'id', (i) => `p${i}`);
    const first = await ingest(csv, { label });
    const second = await ingest(csv.replaceAll('.', '1.').replaceAll('north', 'east'), { label }, [
      first,
    ]);
    const id = (cells) => [cells[5]];
    expect(await placed(second, id)).toEqual(await placed(first, id));
  });
});

describe('by group', () => {
  test('no group is on two sides, in this version or the next', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 4, max: 90 }), async (groups) => {
        const options = { label, group: 'clinic' };
        const table = (rows) =>
          withColumn(rows, 'clinic', (i) => `c${i < 200 ? i % groups : i % (groups + 20)}`);
        const first = await ingest(table(200), options);
        const second = await ingest(table(400), options, [first]);
        const pairs = new Set(
          [...(await rowsOf(first)), ...(await rowsOf(second))].map(
            (row) => sixth(row) + row.split,
          ),
        );
        expect(pairs.size).toBe(groups + 20);
        expect(Object.values(first.profile.splits)).not.toContain(0);
        expect(first.profile.columns[5].role).toBe('ignored');
      }),
      { numRuns: 8 },
    );
  });

  test('many groups give nearly the usual shares, and too few are refused', async () => {
    const { profile } = await ingest(
      withColumn(1000, 'patient', (i) => i >> 2),
      { label, group: 'patient' },
    );
    expect(Object.values(profile.splits)).toEqual(
      [700, 100, 100, 100].map((rows) => expect.closeTo(rows, -1)),
    );
    await expect(ingest(patients(100), { label, group: 'ward' })).rejects.toMatchObject(
      refusal('"ward" has too few different values'),
    );
  });
});

describe('by time', () => {
  const day = (i) => new Date(Date.UTC(2026, 0, 1 + (i >> 1))).toISOString().slice(0, 10);
  const options = { label, time: 'day' };
  const spans = async (table) =>
    bySplit(await rowsOf(table), sixth).map((days) => [days.toSorted()[0], days.toSorted().at(-1)]);

  test('each split follows the one before, and later rows join the test split', async () => {
    const first = await ingest(withColumn(200, 'day', day), options);
    const expected = [
      [0, 139],
      [140, 159],
      [160, 179],
      [180, 199],
    ].map((span) => span.map(day));
    expect(await spans(first)).toEqual(expected);
    expect(await spans(await ingest(withColumn(300, 'day', day), options, [first]))).toEqual(
      expected.with(3, [day(180), day(299)]),
    );
  });

  test("later training rows never join the data's own test split", async () => {
    const files = (rows) =>
      zip({
        'train.csv': withColumn(rows, 'day', day),
        'test.csv': withColumn(20, 'day', (i) => day(i + 500)),
      });
    const second = await ingest(files(300), options, [await ingest(files(200), options)]);
    expect(second.profile.splits.test).toBe(20);
  });

  test('dates that could be read two ways are refused', async () => {
    const csv = withColumn(100, 'day', (i) => `${1 + (i % 12)}/${1 + (i % 7)}/2026`);
    await expect(ingest(csv, options)).rejects.toMatchObject(
      refusal('either number could be the month'),
    );
  });
});

describe("the data's own splits", () => {
  test('a split column is followed, and the splits that it lacks are carved from its training rows', async () => {
    const table = await ingest(
      withColumn(138, 'Split', (i) => (i < 108 ? 'Train' : 'test')),
      { label },
    );
    expect(table.profile).toMatchObject({
      splitRule: 'file',
      splits: { train: 84, validation: 12, calibration: 12, test: 30 },
    });
    expect(bySplit(await rowsOf(table), sixth).map((words) => [...new Set(words)])).toEqual([
      ['Train'],
      ['Train'],
      ['Train'],
      ['test'],
    ]);
    expect(table.profile.columns[5].role).toBe('ignored');
  });

  test('train and test files are joined by name, and a label that only the test file has is reported', async () => {
    const files = {
      'train.csv': patients(90),
      'test.csv': 'state,ward,sugar,pressure,age\nwell,north,5,110,40\ngone,south,6,120,50\n',
    };
    const table = await ingest(zip(files), { label });
    expect(table.profile.classes.map(({ name }) => name)).toEqual(['gone', 'ill', 'well']);
    expect(table.profile.warnings).toContainEqual(
      expect.stringContaining('training never sees will count as mistakes: "gone"'),
    );
    expect(bySplit(await rowsOf(table), ({ cells }) => cells)[3]).toContainEqual([
      40,
      110,
      5,
      'north',
      'well',
      'test',
    ]);
  });

  test('splits that cut a group are refused', async () => {
    const csv = withColumn(100, 'split', (i) => (i < 80 ? 'train' : 'test'));
    await expect(ingest(csv, { label, group: 'ward' })).rejects.toMatchObject(
      refusal('put one "ward" on two sides'),
    );
  });
});

describe('holding out', () => {
  const csv = withColumn(200, 'grade', (i) => i % 4);

  test('a class leaves the dataset, and is all that the held-out one has', async () => {
    const table = await ingest(csv, { label: 'grade', holdOut: ['3'] });
    expect(table.profile).toMatchObject({
      rows: 150,
      classes: ['0', '1', '2'].map((name) => ({ name, rows: 50 })),
    });
    expect((await rowsOf(table.heldOut)).map(sixth)).toEqual(Array.from({ length: 50 }, () => 3));
  });

  test.each([
    [{ label: 'grade', holdOut: ['9'] }, 'No row has "9" as its "grade"'],
    [{ label, holdOut: ['ill'] }, 'only one class'],
    [{ holdOut: ['3'] }, 'needs labels or a --group'],
  ])('%j is refused', async (options, message) => {
    await expect(ingest(csv, options)).rejects.toMatchObject(refusal(message));
  });
});
