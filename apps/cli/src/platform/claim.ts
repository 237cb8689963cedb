import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type ListenOptions, type Server } from 'node:net';

import { home, lockName } from '../home.ts';

async function listen(options: ListenOptions, whenTaken: string): Promise<Server> {
  const server = createServer().listen(options);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(whenTaken) : error;
  });
  return server;
}

/** Holds the home until disposed of. The kernel frees an abstract socket, so a crash leaves no stale lock. */
export function claimHome(): Promise<AsyncDisposable> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  return listen(
    { path: `\0${lockName()}` },
    `Credence is already running in ${home}. For a second one, set CREDENCE_HOME and pass --port.`,
  );
}

export async function checkPortIsFree(port: number): Promise<void> {
  await using _probe = await listen(
    { port, host: '127.0.0.1' },
    `Port ${port} is in use. Choose another with --port.`,
  );
}
