import type { TestProject } from 'vitest/node';

import { startStorage } from './storage.ts';

/** One PostgreSQL and MinIO for all test files. Each file makes a database and a bucket in them. */
export default async function setup(project: TestProject) {
  const storage = await startStorage();
  project.provide('storage', storage.settings);
  return () => storage[Symbol.asyncDispose]();
}
