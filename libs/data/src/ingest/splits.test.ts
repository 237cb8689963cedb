import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { ingest } from '../../../../test/support/files.ts';
import { patients } from '../../../../test/support/tables.ts';
import { openDatabase } from '../index.ts';
import { deal } from './splits.ts';

async function rowsOf({ file }, select = 'key, split') {
  using db = await openDatabase();
  return await db.query(`SELECT ${select} FROM read_parquet(?) GROUP BY ALL ORDER BY ALL`, [file]);
}

test('splits are 70/10/10/10 within each class', async () => {
  const counts = await rowsOf(
    await ingest(patients(300), { label: 'state' }),
    'c4, split, count(*)::INT AS n',
  );
  // For each class: calibration, test, train, validation.
  expect(counts.map(({ n }) => n)).toEqual([10, 10, 70, 10, 20, 20, 140, 20]);
});

test('dealing gives out every row and keeps each split within a row of its share', async () => {
  await fc.assert(
    fc.property(fc.nat(500), fc.nat(500), fc.nat(9), (first, second, turn) => {
      const known = deal(first, [0, 0, 0, 0], turn);
      const counts = deal(second, known, turn).map((count, split) => count + known[split]);
      expect(counts.reduce((a, b) => a + b)).toBe(first + second);
      for (const [split, share] of [0.7, 0.1, 0.1, 0.1].entries())
        expect(Math.abs(counts[split] - share * (first + second))).toBeLessThan(1);
    }),
  );
});

test('equal rows get different keys', async () => {
  const keys = (await rowsOf(await ingest('x,y\n1,a\n1,a\n2,b'))).map(({ key }) => key);
  expect(new Set(keys).size).toBe(3);
  expect(keys.filter((key) => key.endsWith('-2'))).toHaveLength(1);
});

test('an id column is the key, digit for digit', async () => {
  const keys = await rowsOf(await ingest('id,x\n007,1\n9007199254740993,1'), 'key');
  expect(keys).toEqual([{ key: '007' }, { key: '9007199254740993' }]);
});

test('a later version keeps known rows in their splits, whatever its order of rows and columns', async () => {
  const first = await ingest(patients(200), { label: 'state' });
  const [header, ...rows] = patients(400)
    .trim()
    .split('\n')
    .map((line) => line.split(',').toReversed().join());
  const second = await ingest([header, ...rows.toReversed()].join('\n'), { label: 'state' }, [
    first,
  ]);
  expect(await rowsOf(second)).toEqual(expect.arrayContaining(await rowsOf(first)));
  expect(second.profile.splits).toMatchObject({ train: 280 });
});
