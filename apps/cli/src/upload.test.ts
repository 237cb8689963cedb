import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';

import { scratchPath } from '../../../test/support/files.ts';
import { openForUpload } from './upload.ts';

test.each([0, 3, 2000])(
  'a folder of %i files is sent as a zip of exactly the announced size',
  async (count) => {
    const folder = scratchPath();
    mkdirSync(join(folder, 'é'), { recursive: true });
    for (let i = 0; i < count; i++) writeFileSync(join(folder, 'é', `${i}.png`), String(i));
    const { stream, bytes } = await openForUpload(folder);
    const zip = await buffer(stream);
    expect(zip).toHaveLength(bytes);
    expect(Object.keys(unzipSync(zip))).toHaveLength(count);
  },
);

test('small and large files of a folder arrive whole', async () => {
  const folder = scratchPath();
  mkdirSync(folder);
  const contents = [0, 700_000, 700_000, 17 * 2 ** 20, 5].map((bytes) => randomBytes(bytes));
  for (const [i, content] of contents.entries()) writeFileSync(join(folder, `${i}.bin`), content);
  const files = unzipSync(await buffer((await openForUpload(folder)).stream));
  expect(contents.filter((content, i) => !content.equals(files[`${i}.bin`]))).toHaveLength(0);
});
