import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/**
 * Does `work` unless the stamp file says that it was finished for these inputs.
 * Of several launchers started together, one works and the others wait for it.
 */
export async function unlessCurrent(
  stamp: string,
  inputs: string,
  work: () => Promise<void>,
): Promise<void> {
  const current = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === inputs;
  if (current()) return;
  await using _lock = await acquire(stamp);
  if (current()) return;
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, inputs);
}

/** The kernel frees an abstract socket when its holder dies, so this lock cannot go stale. */
async function acquire(name: string): Promise<Server> {
  for (;;) {
    const server = createServer().listen(`\0credence-setup-${sha256(name)}`);
    try {
      await once(server, 'listening');
      return server;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      await setTimeout(200);
    }
  }
}
