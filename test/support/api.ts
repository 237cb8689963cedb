import { randomBytes } from 'node:crypto';
import { once } from 'node:events';

import { Client } from '@credence/client';
import { createKey } from '@credence/registry';
import getPort from 'get-port';
import { afterAll } from 'vitest';

import { createServer } from '../../apps/api/src/http/server.ts';
import { member, registry, settings } from './registry.ts';

// The API in the importing test file's own process, on that file's registry.

const secret = () => randomBytes(32).toString('hex');
const port = await getPort();
export const url = `http://127.0.0.1:${port}`;
export const adminKey = secret();

/** Another server on the same registry. */
export async function serve(at: number, more = {}) {
  const server = await createServer(registry, {
    ...settings,
    CREDENCE_PORT: at,
    CREDENCE_AUTH_SECRET: secret(),
    CREDENCE_ADMIN_KEY: adminKey,
    ...more,
  });
  await once(server.listen(at, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
}
await serve(port);

/** A new member of a project, with an API key and a client that uses it. */
export async function keyHolder(role?: string, project?: string) {
  const caller = await member(role, project);
  const { secret: key } = await createKey(caller, {
    project: caller.project,
    name: 'test',
    days: 1,
    unscoped: true,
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

export const postAuth = (route: string, body: object, at = url) =>
  fetch(`${at}/auth/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: at },
    body: JSON.stringify(body),
  });
