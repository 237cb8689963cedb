import { readFileSync } from 'node:fs';

import { cutsOf } from '@credence/compute';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';

import { gradientGaps } from '../../../../test/support/gradients.ts';
import { readBytes, runImported } from '../../../../test/support/models.ts';
import { largestGap } from '../../../../test/support/tensors.ts';

const files = unzipSync(
  readFileSync(new URL('../../fixtures/imports/models.zip', import.meta.url)),
);

test.each(Object.keys(files).filter((name) => !name.endsWith('.json')))(
  '%s gives what its own runtime gave, and has a gradient',
  async (name) => {
    const { shape, input, output } = JSON.parse(strFromU8(files[`${name}.json`]));
    const read = await readBytes(files[name]);
    const batch = [shape[0], ...read.inputShape.map((side, axis) => side ?? shape[axis + 1])];
    expect(largestGap(runImported(read, batch, input).dataSync(), output)).toBeLessThan(3e-5);
    const gaps = gradientGaps(read.model, read.output, batch);
    expect(gaps.traced).toBeLessThan(1e-5);
    expect(gaps.finite).toBeLessThan(0.03);
  },
);
