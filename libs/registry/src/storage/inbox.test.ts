import { hash, randomBytes, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';

import getPort from 'get-port';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

import { scratchPath } from '../../../../test/support/files.ts';
import {
  member,
  registry,
  settings,
  submitDataset,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import { sweepUploads } from '../datasets/uploads.ts';
import { Attempt, openRegistry } from '../index.ts';
import { contentKey, ObjectStore } from './objects.ts';

const { objects } = registry;
const folder = settings.CREDENCE_UPLOAD_FOLDER;
const caller = await member();
const keys = () =>
  objects.client
    .listObjectsV2(objects.bucket, '', true)
    .map(({ name }) => name)
    .toArray();

/** The same registry, as a process on another machine has it. */
async function withoutFolder() {
  const other = await openRegistry({ ...settings, CREDENCE_UPLOAD_FOLDER: undefined }, () => {});
  onTestFinished(() => other[Symbol.asyncDispose]());
  return other;
}

async function contentOf(sha256) {
  const path = scratchPath();
  await objects.fetchFile(sha256, path);
  return readFileSync(path);
}

describe('in a shared folder', () => {
  test('an upload waits outside the object store, and goes once its run has ended', async () => {
    const before = await keys();
    const run = await submitDataset(caller, 'shared');
    expect([readdirSync(folder), await keys()]).toEqual([[run.uploadId], before]);
    await work(run);
    await sweepUploads(registry);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('an upload that has changed since it arrived stores nothing', async () => {
    const before = await keys();
    const run = await submitDataset(caller, 'changed', patients(101));
    writeFileSync(join(folder, run.uploadId), patients(102));
    await expect(work(run)).rejects.toMatchObject({ code: 'CORRUPT_OBJECT' });
    expect(await keys()).toEqual(before);
  });

  test('a file that is refused only while splitting stores nothing', async () => {
    const before = await keys();
    const run = await submitDataset(caller, 'late', 'x,y\n1,a\n2,a\n', { label: 'y' });
    await expect(work(run)).rejects.toThrow('only one class');
    expect(await keys()).toEqual(before);
  });

  test('an upload that is cut short leaves no file', async () => {
    const id = randomUUID();
    async function* cut() {
      yield Buffer.alloc(100);
      throw new Error('connection reset');
    }
    await expect(registry.inbox.receive(id, Readable.from(cut()), 200)).rejects.toThrow('reset');
    expect(readdirSync(folder)).not.toContain(id);
  });

  test('what a crash left is removed after a day, and nothing else is', async () => {
    const { uploadId: queued } = await submitDataset(caller, 'queued');
    const [left, arriving] = [randomUUID(), randomUUID()];
    for (const name of [left, arriving, 'notes.txt']) writeFileSync(join(folder, name), 'x');
    for (const name of [left, queued, 'notes.txt']) utimesSync(join(folder, name), 0, 0);
    await sweepUploads(registry);
    expect(readdirSync(folder)).toEqual(expect.arrayContaining([queued, arriving, 'notes.txt']));
    expect(readdirSync(folder)).not.toContain(left);
  });
});

test.each([
  ['with no folder', withoutFolder, 110],
  ['that has since been given a folder', () => registry, 120],
])('an upload in the object store reaches a worker %s', async (_, open, rows) => {
  const api = { ...caller, registry: await withoutFolder() };
  const run = await submitDataset(api, `remote-${rows}`, patients(rows));
  expect(await keys()).toContain(`uploads/${run.uploadId}`);
  const worker = await open();
  const { datasetVersion } = await work(run, await Attempt.claim(worker, run.id));
  expect(String(await contentOf(datasetVersion.sha256))).toBe(patients(rows));
  await sweepUploads(worker);
  expect(await keys()).not.toContain(`uploads/${run.uploadId}`);
});

describe('a file of several chunks', () => {
  function written() {
    const [path, content] = [scratchPath(), randomBytes(13_000_001)];
    writeFileSync(path, content);
    return { path, sha256: hash('sha256', content) };
  }

  test('is stored whole, at once or in stages', async () => {
    for (const store of [
      (path) => objects.storeFile(path),
      (path) => objects.stageFile(path).commit(),
    ]) {
      const { path, sha256 } = written();
      expect(await store(path)).toEqual({ sha256, bytes: 13_000_001n });
      expect(await contentOf(sha256)).toHaveLength(13_000_001);
    }
  });

  test('leaves nothing if it is staged and never committed', async () => {
    const { path, sha256 } = written();
    const unfinished = () => objects.client.findUploadId(objects.bucket, contentKey(sha256));
    {
      await using _staged = objects.stageFile(path);
      await vi.waitUntil(unfinished, 10_000);
    }
    expect(await unfinished()).toBeUndefined();
    expect(await keys()).not.toContain(contentKey(sha256));
  });

  test('fails, and does not hang, when the store refuses it or is gone', async () => {
    const { path } = written();
    const wrong = new ObjectStore({ ...settings, CREDENCE_S3_SECRET_KEY: 'wrong' });
    await expect(wrong.storeFile(path)).rejects.toThrow(/refused a write|EPIPE|ECONNRESET/);
    const gone = new ObjectStore({
      ...settings,
      CREDENCE_S3_URL: `http://127.0.0.1:${await getPort()}`,
    });
    await expect(gone.storeFile(path)).rejects.toThrow('ECONNREFUSED');
  });
});
