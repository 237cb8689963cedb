import { expect, test } from 'vitest';

import { betterOrder, isNearChance } from './index.ts';

/** A row of counts for each true class, as in "9 1; 2 8". */
const confusion = (text) => text.split('; ').map((row) => Int32Array.from(row.split(' '), Number));

test.each([
  ['always the common class, at 95%', '950 0; 50 0', true],
  ['a sure but tiny lead', '5200 4800; 4800 5200', true],
  ['a lead that few rows give by luck', '4 2; 2 4', true],
  ['one class, mostly missed', '2 8; 0 0', true],
  ['the rare class found, below the accuracy of ignoring it', '800 190; 2 8', false],
  ['one class, mostly found', '9 1; 0 0', false],
  ['two rows, both right', '1 0; 0 1', false],
])('near chance: %s', (_, counts, expected) => {
  expect(isNearChance(confusion(counts))).toBe(expected);
});

test('classes that are in the wrong order are found, even if others are right', () => {
  expect(betterOrder(confusion('0 9 1 0; 0 0 10 0; 10 0 0 0; 0 0 0 10'))).toEqual({
    meanings: [2, 0, 1, 3],
    accuracy: 39 / 40,
  });
});

test.each([
  ['a good model', '9 1; 1 9'],
  ['always the rare class', '0 950; 0 50'],
  ['one row of each class', '0 1 0; 0 0 1; 1 0 0'],
])('no other order is blamed for %s', (_, counts) => {
  expect(betterOrder(confusion(counts))).toBeNull();
});
