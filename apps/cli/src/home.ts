import { hash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { storageSettings } from '@credence/contracts';
import envPaths from 'env-paths';
import { z } from 'zod';

/** Where `credence up` keeps everything. */
export const home = resolve(process.env.CREDENCE_HOME || envPaths('credence', { suffix: '' }).data);

const secrets = z.object({
  database: z.string(),
  objects: z.string(),
  sessions: z.string(),
  adminKey: z.string(),
});
export type Secrets = z.infer<typeof secrets>;

const running = z.object({ url: z.string(), storage: storageSettings.optional() });
type Running = z.infer<typeof running>;

const SECRETS_FILE = join(home, 'secrets.json');
/** Exists while the platform runs. */
export const RUNNING_FILE = join(home, 'running.json');

const read = <T>(path: string, schema: z.ZodType<T>): T =>
  schema.parse(JSON.parse(readFileSync(path, 'utf8')));

/** For the owner's eyes only, and never half written. */
function write(path: string, value: object): void {
  writeFileSync(`${path}.part`, JSON.stringify(value, null, 2), { mode: 0o600, flush: true });
  renameSync(`${path}.part`, path);
}

const secret = (): string => randomBytes(32).toString('hex');

export function ensureSecrets(): Secrets {
  if (!existsSync(SECRETS_FILE)) {
    write(SECRETS_FILE, {
      database: secret(),
      objects: secret(),
      sessions: secret(),
      adminKey: `credence_${secret()}`,
    });
  }
  return read(SECRETS_FILE, secrets);
}

/** The abstract socket that `credence up` holds while it runs. */
export const lockName = (): string => `credence-home-${hash('sha256', realpathSync(home))}`;

export const recordRunning = (where: Running): void => write(RUNNING_FILE, where);

/** Where this home's platform listens, if it is running. */
export function findRunning(): (Running & { apiKey: string }) | undefined {
  if (!existsSync(RUNNING_FILE)) return undefined;
  // After a crash the port may be another program's, which must not be sent the key.
  if (!readFileSync('/proc/net/unix', 'utf8').includes(lockName())) return undefined;
  return { ...read(RUNNING_FILE, running), apiKey: read(SECRETS_FILE, secrets).adminKey };
}
