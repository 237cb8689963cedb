import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { TestProject } from 'vitest/node';

/** A folder for the whole run, as test files that share a process also share their helpers. */
export default function setup(project: TestProject) {
  // The quote checks that paths reach DuckDB as text.
  const folder = mkdtempDisposableSync(join(tmpdir(), "credence-it's-"));
  project.provide('scratch', folder.path);
  return () => folder.remove();
}
