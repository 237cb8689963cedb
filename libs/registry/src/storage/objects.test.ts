import { hash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

import { describe, expect, inject, onTestFinished, test } from 'vitest';

import { scratchPath } from '../../../../test/support/files.ts';
import { contentKey, ObjectStore } from './objects.ts';

const settings = { ...inject('storage'), CREDENCE_S3_BUCKET: randomUUID() };
/** The least that S3 allows. */
const PART = 5 * 2 ** 20;
const objects = new ObjectStore(settings, { partBytes: PART });
await objects.ensureBucket();

function written(bytes) {
  const [path, content] = [scratchPath(), randomBytes(bytes)];
  writeFileSync(path, content);
  return { path, content, sha256: hash('sha256', content) };
}

async function mockStore(answer, more = {}, limits = {}) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return new ObjectStore({ ...settings, CREDENCE_S3_URL: url, ...more }, limits);
}

describe('an object too large for one request', () => {
  test.each([
    ['a file', ({ path }) => objects.storeFile(path)],
    ['a staged file', ({ path, sha256 }) => objects.stageFile(path, sha256).commit()],
    [
      'one chunk',
      ({ content, sha256 }) =>
        objects.put(contentKey(sha256), Readable.from([content]), content.length),
    ],
  ])('is sent in parts, from %s', async (_, store) => {
    for (const [bytes, parts] of [
      [2 * PART, 2],
      [2 * PART + 1, 3],
    ]) {
      const file = written(bytes);
      await store(file);
      const { etag } = await objects.client.statObject(objects.bucket, contentKey(file.sha256));
      expect(etag.split('-')[1]).toBe(String(parts));
      expect(await buffer(await objects.read(file.sha256))).toHaveLength(bytes);
    }
  });

  test('leaves nothing if its source fails after the last byte', async () => {
    const { content, sha256 } = written(2 * PART);
    async function* damaged() {
      yield content;
      throw new Error('damaged');
    }
    const key = contentKey(sha256);
    await expect(objects.put(key, damaged(), content.length)).rejects.toThrow('damaged');
    expect(await objects.sizeOf(sha256)).toBeUndefined();
    expect(await objects.client.findUploadId(objects.bucket, key)).toBeUndefined();
  });
});

test('a slice is held to its own hash, and a missing object is named', async () => {
  const { path, content, sha256 } = written(100);
  const slice = (start) => ({ start, length: 10, sha256: hash('sha256', content.subarray(0, 10)) });
  const corrupt = { code: 'CORRUPT_OBJECT', message: expect.stringContaining(sha256) };
  await expect(objects.readSlice(sha256, slice(0))).rejects.toMatchObject(corrupt);
  await objects.storeFile(path);
  expect(await objects.readSlice(sha256, slice(0))).toEqual(content.subarray(0, 10));
  for (const start of [1, 200])
    await expect(objects.readSlice(sha256, slice(start))).rejects.toMatchObject(corrupt);
});

test('a bucket is asked for in its region', async () => {
  const bodies = [];
  const store = await mockStore(
    async (request, response) => {
      bodies.push(await text(request));
      response.writeHead(request.method === 'HEAD' ? 404 : 200).end();
    },
    { CREDENCE_S3_REGION: 'eu-west-1' },
  );
  await store.ensureBucket();
  expect(bodies.at(-1)).toContain('<LocationConstraint>eu-west-1<');
});

test('an answer that breaks off fails the write, and not the process', async () => {
  const store = await mockStore(({ socket }) =>
    socket.end('HTTP/1.1 503 Busy\r\nTransfer-Encoding: chunked\r\n\r\nno chunk'),
  );
  await expect(store.storeFile(written(10).path)).rejects.toThrow('aborted');
});

describe('a silence', () => {
  const patienceMs = 200;
  const impatient = (answer) => mockStore(answer, {}, { patienceMs });
  const large = Buffer.alloc(32 * 2 ** 20);
  const sha256 = hash('sha256', large);
  const silent = 'The object store has not answered for 0.2 seconds.';

  test.each([
    ['a question', (store) => store.sizeOf(sha256)],
    ['a list', (store) => store.list('')],
    ['a small write', (store) => store.put('key', Readable.from([Buffer.of(1)]), 1)],
    [
      'a write that is not taken',
      (store) => store.put('key', Readable.from([large]), large.length),
    ],
  ])('of the store fails %s', async (_, ask) => {
    await expect(ask(await impatient(() => {}))).rejects.toThrow(silent);
  });

  test('of the store fails a download, even one whose reader was behind', async () => {
    const store = await impatient((_, response) => response.write('a start'));
    const chunks = await store.read(sha256);
    await setTimeout(1.5 * patienceMs);
    await expect(buffer(chunks)).rejects.toThrow(silent);
  });

  test('of a reader fails nothing', async () => {
    const store = await impatient((_, response) => response.end(large));
    const chunks = await store.read(sha256);
    await setTimeout(2 * patienceMs);
    expect((await buffer(chunks)).length).toBe(large.length);
  });

  test("of an upload's source fails nothing", async () => {
    let received;
    const store = await impatient(async (request, response) => {
      received = await text(request);
      response.end();
    });
    async function* halting() {
      for (const part of 'ab') yield await setTimeout(1.5 * patienceMs, Buffer.from(part));
    }
    await store.put('key', halting(), 2);
    expect(received).toBe('ab');
  });

  test('is counted from the last byte', async () => {
    const content = 'abcdefghijklmnopqrst';
    const store = await impatient(async (_, response) => {
      for (const part of content) response.write(await setTimeout(patienceMs / 10, part));
      response.end();
    });
    expect(await text(await store.read(hash('sha256', content)))).toBe(content);
  });

  test('may be longer while the store copies, or joins parts', async () => {
    const store = await impatient(async ({ method, url }, response) => {
      if (url.includes('?uploads'))
        return response.end(
          '<InitiateMultipartUploadResult><UploadId>a</UploadId></InitiateMultipartUploadResult>',
        );
      if (url.includes('partNumber')) return response.setHeader('etag', 'a').end();
      const tag = method === 'POST' ? 'CompleteMultipartUploadResult' : 'CopyObjectResult';
      const body = `<${tag}><Location>a</Location><ETag>a</ETag></${tag}>`;
      response.end(await setTimeout(2 * patienceMs, body));
    });
    const file = written(10);
    expect(await Promise.all([store.stageFile(file.path).commit(), store.copy('a', 'b')])).toEqual([
      { sha256: file.sha256, bytes: 10n },
      undefined,
    ]);
  });
});
