import { mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { expect, test } from 'vitest';

import { ObjectCache } from './cache.ts';

test('an object is fetched once while it fits, and a job keeps one that is evicted', async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-test-'));
  using jobs = mkdtempDisposableSync(join(tmpdir(), 'credence-test-'));
  const fetched = [];
  const store = {
    fetchFile: async (hash, path) => (fetched.push(hash), writeFileSync(path, hash)),
  };
  const cache = new ObjectCache(store, folder.path, 8);
  const asked = ['aaaa', 'bbbb', 'aaaa', 'cccc', 'aaaa', 'bbbb', 'too large', 'too large'];
  for (const [i, hash] of asked.entries()) await cache.fetchFile(hash, join(jobs.path, `${i}`));

  expect(fetched).toEqual(['aaaa', 'bbbb', 'cccc', 'bbbb', 'too large', 'too large']);
  expect(asked.map((_, i) => readFileSync(join(jobs.path, `${i}`), 'utf8'))).toEqual(asked);
  expect(readdirSync(folder.path)).toHaveLength(2);
});
