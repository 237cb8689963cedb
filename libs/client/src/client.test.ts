import { once } from 'node:events';
import { createServer } from 'node:http';

import { expect, test } from 'vitest';

import { Client } from './client.ts';

/** Stands where Credence should, and answers as a proxy does. */
async function proxy(status) {
  const server = createServer((request, response) => {
    request.resume();
    response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>No</h1>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(server, { client: new Client(`http://127.0.0.1:${server.address().port}`) });
}

test.each([
  [413, /HTTP 413.*limit on the size/],
  [502, /HTTP 502.*Check the address/],
])("a proxy's %i is named, with the way out", async (status, message) => {
  await using server = await proxy(status);
  await expect(server.client.upload('default', new Blob(['a']))).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringMatching(message),
  });
});

test('a connection that fails says why', async () => {
  await using server = await proxy(200);
  const secure = new Client(server.client.url.replace('http:', 'https:'));
  await expect(secure.request('{ viewer }', {})).rejects.toThrow(
    /does not answer .*\(ERR_SSL_\w+\)/,
  );
});
