import { expect, test } from 'vitest';

import { importProblems } from './imports.ts';

test.each([
  ['libs/methods/src/a.ts', "import { tf } from '@credence/compute';", 0],
  [
    'libs/data/src/ingest/a.ts',
    "import { x } from '../rows.ts'; import { y } from '@credence/contracts';",
    0,
  ],
  ['libs/compute/src/a.ts', "import type { Method } from '@credence/methods';", 1],
  ['libs/registry/src/a.ts', "export * from '@credence/compute';", 1],
  ['libs/data/src/a.ts', "await import('../../../apps/api/src/main.ts');", 1],
  ['apps/cli/src/a.ts', "import '@credence/registry'; import '@tensorflow/tfjs';", 2],
])('%s: %s', (path, source, problems) => {
  expect(importProblems(path, source)).toHaveLength(problems);
});
