import { expect, test } from 'vitest';

import { lacksOod } from './missing.tsx';

/** The second of two versions has not been measured on red@1. */
const overview = (selfReported) => ({
  entries: [{ version: { selfReported: false } }, { version: { selfReported } }],
  sections: [
    { ood: 'red@1', rows: [{ cells: [{ reason: null }, { reason: 'Not evaluated on red@1.' }] }] },
  ],
});

test('evaluations are offered only to versions that Credence can run', () => {
  expect(lacksOod(overview(false), [])).toBe(true);
  expect(lacksOod(overview(true), [])).toBe(false);
  expect(lacksOod(overview(true), ['rose@1'])).toBe(true);
});
