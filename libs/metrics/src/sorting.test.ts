import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { inRisingOrder, rank } from './sorting.ts';

const close = fc
  .integer({ min: -99, max: 99 })
  .map((n) => Math.sign(n) * (1 + Math.abs(n) * 2 ** -40));
const any = fc.oneof(fc.double({ noNaN: true }), close, fc.constantFrom(0, -0, 1, -1));

test("a row's group is the number of distinct values below its own, with 0 and -0 as one", async () => {
  const lists = fc.oneof(
    ...[any, close].map((value) => fc.array(value, { maxLength: 400, size: 'max' })),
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
      expect(inRisingOrder(values, ranking).map((value) => value + 0)).toEqual(
        values.toSorted().map((value) => value + 0),
      );
    }),
  );
});
