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
