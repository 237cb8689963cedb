import { seededRandom } from '@credence/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { departureOf, isUsual, summaryOf } from './departure.ts';
import { addTallies, NO_TRAFFIC, tallyOf } from './tally.ts';

const CALIBRATED = { rows: 10_000, unfamiliar: 500 };
const seen = (unfamiliar, rows) => ({ ...NO_TRAFFIC, rows, unfamiliar, accept: rows - unfamiliar });

test('a summary has the shares, each score, and the blame of the unfamiliar rows alone', () => {
  const answers = {
    scores: { doubt: [1, 1, 5, 5] },
    verdicts: ['accept', 'ambiguous', 'unfamiliar', 'unfamiliar'],
    columns: ['a', 'b', 'constructor'],
    blameOf: (rows) =>
      rows.flatMap(
        (row) =>
          [
            [1, 0, 0],
            [1, 0, 0],
            [0.125, 0.375, 0.5],
            [0, 0, 1],
          ][row],
      ),
  };
  expect(
    summaryOf(addTallies(tallyOf(answers, [0, 2]), tallyOf(answers, [1, 3])), CALIBRATED),
  ).toEqual({
    rows: 4,
    accept: 0.25,
    ambiguous: 0.25,
    unfamiliar: 0.5,
    expected: 0.05,
    departure: null,
    drivers: [
      { name: 'constructor', share: 0.75 },
      { name: 'b', share: 0.1875 },
    ],
    scores: [{ name: 'doubt', mean: 3, sd: 2 }],
  });
  const unjudged = tallyOf({ ...answers, verdicts: null }, [0, 1, 2, 3]);
  expect(summaryOf({ ...unjudged, rows: 1000 }, CALIBRATED)).toMatchObject({
    accept: null,
    expected: null,
    departure: null,
  });
});

test('tallies add up to the same however the rows are divided', async () => {
  const row = fc.tuple(
    fc.nat(100),
    fc.constantFrom('accept', 'ambiguous', 'unfamiliar'),
    fc.boolean(),
  );
  await fc.assert(
    fc.property(fc.array(row), (rows) => {
      const answers = {
        scores: { doubt: rows.map(([score]) => score) },
        verdicts: rows.map(([, verdict]) => verdict),
        columns: ['a'],
        blameOf: (chosen) => chosen.map((i) => rows[i][0]),
      };
      const side = (wanted) =>
        tallyOf(
          answers,
          [...rows.keys()].filter((i) => rows[i][2] === wanted),
        );
      expect(addTallies(side(true), side(false))).toEqual(tallyOf(answers, [...rows.keys()]));
    }),
  );
});

test.each([
  [25, 500, null],
  [50, 500, null],
  [55, 500, 'above'],
  [0, 500, 'below'],
  [19, 19, null],
  [20, 20, 'above'],
  [57_000, 1_000_000, null],
])('%d unfamiliar rows in %d depart: %s', (unfamiliar, rows, expected) => {
  expect(departureOf(seen(unfamiliar, rows), CALIBRATED)).toBe(expected);
});

test('a share can be short of a departure and still not be usual, and few calibration rows widen both', () => {
  expect([isUsual(seen(45, 500), CALIBRATED), isUsual(seen(27, 500), CALIBRATED)]).toEqual([
    false,
    true,
  ]);
  expect(departureOf(seen(100, 500), { rows: 40, unfamiliar: 1 })).toBeNull();
});

test('of 2,000 familiar windows, each tested after every row, hardly one departs', () => {
  const { uniform } = seededRandom(1);
  const departs = () => {
    for (let rows = 1, unfamiliar = 0; rows <= 500; rows++)
      if (departureOf(seen((unfamiliar += Number(uniform() < 0.05)), rows), CALIBRATED))
        return true;
    return false;
  };
  expect(Array.from({ length: 2000 }, departs).filter(Boolean).length).toBeLessThanOrEqual(4);
});
