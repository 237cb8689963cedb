import { readFileSync } from 'node:fs';

import { unzipSync } from 'fflate';
import { parse } from 'npyjs';
import { expect, test } from 'vitest';

import { scratchPath } from '../../../test/support/files.ts';
import { createNpz } from './index.ts';

test('a file of arrays stops at its limit, and still opens', () => {
  const path = scratchPath();
  const floats = { shape: [1, 2], values: Float32Array.of(0.5, -1) };
  const bytes = { shape: [3], values: Uint8Array.of(1, 2, 3) };
  {
    using file = createNpz(path, 16);
    expect(
      [{ floats, bytes }, { more: floats }, { less: bytes }].map((each) => file.add(each)),
    ).toEqual([true, false, false]);
  }
  const arrays = Object.entries(unzipSync(readFileSync(path))).map(([name, content]) => {
    const { shape, data } = parse(new Uint8Array(content).buffer);
    return [name, { shape, values: data }];
  });
  expect(Object.fromEntries(arrays)).toEqual({ 'floats.npy': floats, 'bytes.npy': bytes });
});
