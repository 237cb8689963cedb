import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { rank, sortRows } from './sorting.ts';

const close = fc
  .integer({ min: -99, max: 99 })
  .map((n) => Math.sign(n) * (1 + Math.abs(n) * 2 ** -40));
/** As a network gives them. */
const single = fc.oneof(fc.float({ noNaN: true }), fc.constantFrom(0, -0, 1, -1));
const any = fc.oneof(fc.double({ noNaN: true }), close, fc.constantFrom(0, -0, 1, -1));

test("a row's group is the number of distinct values below its own, with 0 and -0 as one", async () => {
  const lists = fc.oneof(
    ...[any, close, single].map((value) => fc.array(value, { maxLength: 400, size: 'max' })),
  );
  await fc.assert(
    fc.property(lists, (list) => {
      const values = Float64Array.from(list);
      const distinct = [...new Set(values.toSorted())];
      const ranking = rank(values);
      expect(ranking).toEqual({
        groups: distinct.length,
        groupOf: Int32Array.from(list, (value) => distinct.indexOf(value)),
      });
      const { order } = sortRows(values);
      expect([...order]).toEqual(
        [...list.keys()].toSorted((a, b) => ranking.groupOf[a] - ranking.groupOf[b]),
      );
      expect(Float64Array.from(order, (row) => values[row] + 0)).toEqual(
        values.toSorted().map((value) => value + 0),
      );
    }),
  );
});

test.each([
  ['float32s', (n) => Math.fround(n / 7)],
  ['doubles', (n) => n / 7],
  ['doubles that round to one float32', (n) => 1 + n * 2 ** -45],
])('100,000 %s, which take longer digits, are ranked as a few are', (_, valueOf) => {
  const wholes = Int32Array.from({ length: 100_000 }, (__, row) => (row * 7919) % 60_001);
  const distinct = [...new Set(wholes.toSorted())];
  const groupOf = new Map(distinct.map((whole, group) => [whole, group]));
  const ranking = rank(Float64Array.from(wholes, (whole) => valueOf(whole - 30_000)));
  expect(ranking.groups).toBe(distinct.length);
  expect(wholes.findIndex((whole, row) => ranking.groupOf[row] !== groupOf.get(whole))).toBe(-1);
});
