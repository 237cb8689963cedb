import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

import { Client } from 'pg';

export async function connect(connectionString: string): Promise<Client & AsyncDisposable> {
  // A lost connection fails the next query too.
  const client = new Client({ connectionString }).on('error', () => {});
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

/** The password goes in the environment, where other users of the machine cannot see it. */
export async function runTool(
  tool: 'pg_dump' | 'pg_restore',
  connectionString: string,
  args: string[],
  signal: AbortSignal,
): Promise<void> {
  const url = new URL(connectionString);
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('PG'));
  const env = { ...Object.fromEntries(inherited), PGPASSWORD: decodeURIComponent(url.password) };
  url.password = '';
  await promisify(execFile)(tool, [`--dbname=${url.href}`, '--no-owner', '--no-acl', ...args], {
    env,
    signal,
  }).catch((error: Error & { stderr?: string }) => {
    throw new Error(`${tool} failed: ${error.stderr?.trim() || error.message}`);
  });
}
