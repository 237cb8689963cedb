import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/**
 * @param {(string | Uint8Array)[]} parts
 * @returns {string}
 */
export function sha256(...parts) {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/**
 * Does `work` unless the stamp file says that it was finished for these inputs.
 * Of several launchers started together, one works and the others wait for it.
 * @param {string} stamp
 * @param {string} inputs
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function unlessCurrent(stamp, inputs, work) {
  const current = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === inputs;
  if (current()) return;
  const lock = await acquire(stamp);
  try {
    if (current()) return;
    rmSync(stamp, { force: true });
    await work();
    mkdirSync(dirname(stamp), { recursive: true });
    writeFileSync(stamp, inputs);
  } finally {
    lock.close();
  }
}

/**
 * The kernel frees an abstract socket when its holder dies, so this lock cannot go stale.
 * @param {string} name
 * @returns {Promise<import('node:net').Server>}
 */
async function acquire(name) {
  for (;;) {
    const server = createServer().listen(`\0credence-setup-${sha256(name)}`);
    try {
      await once(server, 'listening');
      return server;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
      await setTimeout(200);
    }
  }
}
