import { execFile } from 'node:child_process';
import { chownSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import type { Folders } from './folders.ts';
import { cleanEnvironment, type ServiceSpec } from './service.ts';

const USER = 'credence';
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

/**
 * PostgreSQL refuses to run as root, so root runs it as nobody. That user could not pass through a
 * private folder such as /root, so it keeps root's capability to ignore file permissions.
 */
const PRIVILEGES = isRoot
  ? [
      `--reuid=${NOBODY}`,
      `--regid=${NOBODY}`,
      '--clear-groups',
      '--securebits=+no_setuid_fixup',
      '--inh-caps=+dac_override',
      '--ambient-caps=+dac_override',
    ]
  : [];

export const postgresUrl = (port: number, password: string): string =>
  `postgresql://${USER}:${password}@127.0.0.1:${port}/postgres`;

/** Creates the home's database on first use, and describes how to run it. */
export async function preparePostgres(
  { home, scratch }: Folders,
  port: number,
  password: string,
): Promise<ServiceSpec> {
  const data = join(home, 'postgres');
  if (!existsSync(data)) await initialise(data, password, scratch);
  return {
    name: 'postgres',
    command: [
      'postgres',
      '-D',
      data,
      '-h',
      '127.0.0.1',
      '-p',
      String(port),
      '-k',
      '',
      '-c',
      'jit=off',
      // The default is for spinning disks.
      '-c',
      'random_page_cost=1.1',
    ],
    env: cleanEnvironment(),
    privileges: PRIVILEGES,
    // To PostgreSQL, SIGINT means a clean stop that does not wait for clients.
    stopSignal: 'SIGINT',
    orphanSignal: 'SIGINT',
    isReady: (output) => output.includes('ready to accept connections'),
  };
}

/** Works in the scratch folder, so that an interrupted first start leaves no half-made database. */
async function initialise(data: string, password: string, scratch: string): Promise<void> {
  const [draft, passwordFile] = [join(scratch, 'postgres'), join(scratch, 'password')];
  mkdirSync(draft, { mode: 0o700 });
  if (isRoot) chownSync(draft, NOBODY, NOBODY);
  writeFileSync(passwordFile, password, { mode: 0o600 });
  const options = [
    `--username=${USER}`,
    `--pwfile=${passwordFile}`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--no-locale',
  ];
  await promisify(execFile)(
    'setpriv',
    [...PRIVILEGES, '--pdeathsig=KILL', 'initdb', ...options, draft],
    {
      cwd: '/',
      env: cleanEnvironment(),
    },
  );
  rmSync(passwordFile);
  renameSync(draft, data);
}
