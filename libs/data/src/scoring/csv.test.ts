import { asText } from '@credence/contracts/format';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { csv } from './csv.ts';

/** The cells of a sheet with this one column, as a reader finds them. */
function printed(cells, rows) {
  const fields = [
    { name: 'a', ...cells },
    { name: 'b', kind: 'text', values: [] },
  ];
  const text = Buffer.from(csv({ fields, errors: Array(rows).fill(null), isFirst: true }));
  return parse(text, { columns: true }).map(({ a }) => a);
}
const numbers = (kind, values) =>
  printed({ kind, values: Float64Array.from(values) }, values.length);

test('a number has seven digits, less any zeros at its end', () => {
  const texts = '0.0 1.0 -2.5 0.1234568 123456.8 0.000001 1.5e-7 -1.666001e-46'.split(' ');
  const values = [-0, 1, -2.5, 0.123456789, 123456.78, 1e-6, 1.5e-7, -1.6660009e-46];
  expect(numbers('short', values)).toEqual(texts);
});

test('a number rounds as toPrecision does, at ties and powers of ten too', async () => {
  const nearEdges = fc
    .tuple(
      fc.oneof(fc.integer({ min: 1e6, max: 1e7 - 1 }), fc.constantFrom(999_999, 1e6, 9_999_999)),
      fc.constantFrom('0', '4999999999', '5', '5000000001', '9999999999'),
      fc.oneof(fc.integer({ min: -15, max: 3 }), fc.integer({ min: -330, max: 300 })),
    )
    .map(([digits, rest, power]) => Number(`${digits}.${rest}e${power}`));
  const any = fc.oneof(nearEdges, fc.double(), fc.float(), fc.double({ min: 1e-9, max: 1e7 }));
  await fc.assert(
    fc.property(fc.array(any, { minLength: 200, maxLength: 200 }), (values) => {
      expect(numbers('short', values).map(Number)).toEqual(
        values.map((value) => Number(value.toPrecision(7))),
      );
      expect(numbers('exact', values)).toEqual(values.map(String));
    }),
  );
});

test("a row's number is whole", () => {
  const values = [0, 9, 10, 99_999, 100_000_000];
  expect(numbers('whole', values)).toEqual(values.map(String));
});

test('a set of signed numbers is no formula', () => {
  const members = [Float64Array.of(1, 0, 1), Float64Array.of(0, 1, 1)];
  expect(printed({ kind: 'set', texts: ['-1', '1'], members }, 3)).toEqual(['-1', '1', "'-1|1"]);
});

test('any text reads back, as an id, as a class and in a set', async () => {
  const unit = fc.oneof(
    fc.constantFrom('"', ',', '\n', '=', '€', '😀'),
    fc.constantFrom('a', 'b', '1'),
  );
  await fc.assert(
    fc.property(fc.array(fc.string({ unit, minLength: 1 }), { minLength: 1 }), (texts) => {
      const [safe, rows] = [texts.map(asText), texts.length];
      const values = Float64Array.from(texts.keys());
      expect(printed({ kind: 'text', values: texts }, rows)).toEqual(safe);
      expect(printed({ kind: 'coded', texts, values }, rows)).toEqual(safe);
      // Each row has the classes before its own.
      const members = texts.map((_, c) => values.map((row) => Number(c < row)));
      expect(printed({ kind: 'set', texts, members }, rows)).toEqual(
        safe.map((_, row) => safe.slice(0, row).join('|')),
      );
    }),
  );
});
