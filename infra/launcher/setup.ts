import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { ensureAddon } from './addon.ts';
import { cache } from './cache.ts';
import { ensureEnvironment } from './conda.ts';
import { link, LINKS } from './links.ts';
import { root, step } from './shell.ts';
import { sha256, unlessCurrent } from './stamps.ts';

/** The system's C++ runtime may be too old for libtensorflow, and it may have no Vulkan loader. */
const RUNTIME = ['libstdc++.so.6', 'libgcc_s.so.1', 'libvulkan.so.1'];
const SOURCES = [
  'apps',
  'libs',
  'prisma',
  'schema.graphql',
  'infra/bundling.ts',
  'tsconfig.base.json',
  'turbo.json',
];
const NOT_SOURCE = /^(\..*|node_modules|dist|out|generated|next-env\.d\.ts|.*\.test\.ts)$/;
export const BUILT = [
  'apps/api/dist',
  'apps/cli/dist',
  'apps/worker/dist',
  'apps/web/out',
  'libs/client/dist',
];

/** The last three undo what an outer npm, which is installing or packing this one, passes down. */
export const NPM_FLAGS = [
  '--ignore-scripts',
  '--loglevel=error',
  '--no-audit',
  '--no-fund',
  '--include=dev',
  '--global=false',
  '--dry-run=false',
];

/** Installs the programs, the packages and the addon, and puts them on this process's PATH. */
export async function install(): Promise<void> {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error('Credence runs on Linux x64. On Windows, use WSL 2.');
  }
  const tools = await ensureEnvironment('tools', 'infra/environment.yml');
  Object.assign(process.env, {
    PATH: [join(root, 'node_modules/.bin'), join(tools, 'bin'), process.env.PATH].join(delimiter),
    CHECKPOINT_DISABLE: '1',
    DO_NOT_TRACK: '1',
    NEXT_TELEMETRY_DISABLED: '1',
    // Each job starts a process, which would compile megabytes of JavaScript again.
    NODE_COMPILE_CACHE: join(cache, 'compiled'),
    TURBO_TELEMETRY_DISABLED: '1',
    TF_CPP_MIN_LOG_LEVEL: process.env.TF_CPP_MIN_LOG_LEVEL ?? '2',
    // `prisma generate` never runs its native engine, but downloads one unless this names a program.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  });
  await unlessCurrent(
    join(root, 'node_modules/.installed'),
    sha256(readFileSync(join(root, 'package-lock.json'))),
    () => step('Installing packages', 'npm', ['ci', ...NPM_FLAGS]),
  );
  await ensureAddon(tools);
  link('tools', tools);
  for (const name of RUNTIME) link(`runtime/${name}`, join(tools, 'lib', name));
  process.env.LD_LIBRARY_PATH = [join(LINKS, 'runtime'), process.env.LD_LIBRARY_PATH]
    .filter(Boolean)
    .join(delimiter);
}

export async function build(): Promise<void> {
  // A release comes built, and without its sources.
  if (!existsSync(join(root, 'turbo.json'))) return;
  const stamp = join(root, 'node_modules/.built');
  if (!BUILT.every((folder) => existsSync(join(root, folder)))) rmSync(stamp, { force: true });
  // Turbo would find that nothing changed too, but takes longer than most commands do.
  await unlessCurrent(stamp, sha256(...SOURCES.flatMap((path) => describe(join(root, path)))), () =>
    step('Building', 'turbo', ['run', 'build', '--output-logs=errors-only', '--ui=stream']),
  );
}

/** A line for each source file, which changes when the file does. */
function describe(path: string): string[] {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}\n`];
  return readdirSync(path)
    .filter((name) => !NOT_SOURCE.test(name))
    .flatMap((name) => describe(join(path, name)));
}
