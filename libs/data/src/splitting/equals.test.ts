import { expect, test } from 'vitest';

import { firstEquals } from './equals.ts';

test.each([0, 1, 50_000])('each of %i rows is given the first row with its whole hash', (rows) => {
  // Few different words, so that many hashes agree in one word, or in their bucket, and differ elsewhere.
  const hashes = Uint32Array.from({ length: 2 * rows }, (_, i) =>
    Math.imul((i * i) % 211, i % 3 ? 2 ** 24 : 0x9e_37_79_b9),
  );
  const seen = new Map();
  const expected = Int32Array.from({ length: rows }, (_, row) => {
    const key = `${hashes[2 * row]},${hashes[2 * row + 1]}`;
    return seen.getOrInsert(key, row);
  });
  expect(firstEquals(hashes)).toEqual(expected);
});
