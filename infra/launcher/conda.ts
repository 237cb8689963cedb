import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { cache } from './cache.ts';
import { findProgram, root, step } from './shell.ts';
import { sha256, unlessCurrent } from './stamps.ts';

const MICROMAMBA = {
  url: 'https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64',
  sha256: '366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3',
};

/** Creates the conda-forge environment that a file in the repository describes, once per machine, and gives its folder. */
export async function ensureEnvironment(name: string, file: string): Promise<string> {
  const spec = join(root, file);
  const hash = sha256(readFileSync(spec)).slice(0, 12);
  const prefix = join(cache, `${name}-${hash}`);
  await unlessCurrent(join(prefix, '.complete'), hash, async () => {
    const conda = findProgram('micromamba', 'mamba', 'conda') ?? (await cachedMicromamba());
    const create = basename(conda) === 'micromamba' ? ['create', '--no-rc'] : ['env', 'create'];
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    const args = [...create, '--yes', '--quiet', '--prefix', prefix, '--file', spec];
    await step(`Installing ${name} from conda-forge`, conda, args);
  });
  return prefix;
}

async function cachedMicromamba(): Promise<string> {
  const path = join(cache, MICROMAMBA.sha256.slice(0, 12), 'micromamba');
  if (!existsSync(path)) await downloadProgram(MICROMAMBA, path);
  return path;
}

/** Writes `path` only if the checksum matches. */
export async function downloadProgram(
  source: { url: string; sha256: string },
  path: string,
): Promise<void> {
  const response = await fetch(source.url).catch(() => undefined);
  if (!response?.ok) {
    throw new Error(`Could not download ${source.url}. Install micromamba and try again.`);
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (sha256(bytes) !== source.sha256) {
    throw new Error(`${source.url} has the wrong checksum. Install micromamba and try again.`);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, bytes, { mode: 0o755 });
  renameSync(`${path}.part`, path);
}
