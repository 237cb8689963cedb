import { randomBytes } from 'node:crypto';
import { once } from 'node:events';

import { defaultKeyHasher } from '@better-auth/api-key';
import { Client } from '@credence/client';
import getPort from 'get-port';
import { afterAll } from 'vitest';

import { createServer } from '../../apps/api/src/http/server.ts';
import { member, registry, settings } from './registry.ts';

// The API in the importing test file's own process, on that file's registry.

const secret = () => randomBytes(32).toString('hex');
const port = await getPort();
export const url = `http://127.0.0.1:${port}`;
export const adminKey = secret();

const server = await createServer(registry, {
  ...settings,
  CREDENCE_PORT: port,
  CREDENCE_AUTH_SECRET: secret(),
  CREDENCE_ADMIN_KEY: adminKey,
});
await once(server.listen(port, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());

/** A new member of a project, with an API key and a client that uses it. */
export async function keyHolder(role?: string, project?: string) {
  const caller = await member(role, project);
  const key = secret();
  await registry.db.apikey.create({
    data: { referenceId: caller.user.id, key: await defaultKeyHasher(key) },
  });
  return { ...caller, key, client: new Client(url, key) };
}

export const post = (path: string, query: string, headers = {}) =>
  fetch(url + path, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: path.endsWith('stream') ? 'text/event-stream' : '*/*',
      ...headers,
    },
    body: JSON.stringify({ query }),
  });
