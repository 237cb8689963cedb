import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';

import { expect, test } from 'vitest';

import { scratchPath } from '../../test/support/files.ts';
import { downloadProgram } from './conda.ts';
import { sha256, unlessCurrent } from './stamps.ts';

test('a downloaded program is kept only if its checksum matches', async () => {
  await using server = createServer((request, response) =>
    response.writeHead(request.url === '/' ? 200 : 404).end('program'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const path = scratchPath();

  await expect(downloadProgram({ url, sha256: sha256('other') }, path)).rejects.toThrow(
    'wrong checksum',
  );
  await expect(
    downloadProgram({ url: `${url}gone`, sha256: sha256('program') }, path),
  ).rejects.toThrow('Could not download');
  expect(existsSync(path)).toBe(false);
  await downloadProgram({ url, sha256: sha256('program') }, path);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o100]).toEqual(['program', 0o100]);
});

test('a setup step is done once, and again only after a failure or a change', async () => {
  const stamp = scratchPath();
  const done = [];
  const step = (inputs) => unlessCurrent(stamp, inputs, async () => void done.push(inputs));
  await Promise.all([step('a'), step('a')]);
  await expect(
    unlessCurrent(stamp, 'b', () => Promise.reject(new Error('cut short'))),
  ).rejects.toThrow('cut short');
  await step('a');
  await step('b');
  expect(done).toEqual(['a', 'a', 'b']);
});
