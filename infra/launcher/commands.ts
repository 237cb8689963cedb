// What each npm script does. Nothing in this folder has a dependency, as it installs them.
import { join } from 'node:path';

import { TENSORFLOW_ENV } from '../../libs/contracts/src/tensorflow-env.ts';
import { ensureBrowser } from './browser.ts';
import { ensureEnvironment } from './conda.ts';
import { installCuda, wantsCuda } from './cuda.ts';
import { build, install } from './setup.ts';
import { root, run } from './shell.ts';

const commands: Record<string, (args: string[]) => Promise<number>> = {
  async credence(args) {
    await build();
    if (wantsCuda(args))
      await installCuda().catch((error: Error) =>
        console.error(`${error.message} CUDA will not be used.`),
      );
    // npm moves to the package's folder, but paths in the arguments are relative to the user's.
    process.chdir(process.env.INIT_CWD ?? '.');
    return process.execve!(process.execPath, [
      process.execPath,
      join(root, 'apps/cli/dist/main.js'),
      ...args,
    ]);
  },
  async build(args) {
    await build();
    if (args.includes('--cuda')) await installCuda();
    return 0;
  },
  async release() {
    await build();
    return run(process.execPath, ['infra/release/main.ts']);
  },
  async test(args) {
    await build();
    await ensureBrowser();
    return run('vitest', ['run', ...args]);
  },
  async check() {
    await build();
    return run(process.execPath, ['infra/checks/main.ts']);
  },
  generate: () => run(process.execPath, ['infra/generate/main.ts']),
  migration: (args) => run(process.execPath, ['infra/migrations/main.ts', ...args]),
  async bench(args) {
    await build();
    const peers = await ensureEnvironment('peers', 'test/bench/environment.yml');
    // The first argument is the folder of data, and no other means every case.
    const runs = (name: string): boolean => args.length === 1 || args.includes(name);
    if (runs('dashboard')) await ensureBrowser();
    const env = { ...process.env, PEER_PYTHON: join(peers, 'bin/python') };
    if (['online', 'registry', 'footprint'].some(runs))
      Object.assign(env, {
        MLFLOW_ENV: await ensureEnvironment('mlflow', 'test/bench/mlflow.yml'),
      });
    return run(process.execPath, ['test/bench/main.ts', ...args], { env });
  },
  async reproduce(args) {
    await build();
    return run(process.execPath, ['test/reproduce/main.ts', ...args]);
  },
  async 'gpu-check'(args) {
    const env = { ...process.env, ...TENSORFLOW_ENV };
    return run(process.execPath, ['infra/gpu-check/main.ts', ...args], { env });
  },
};

try {
  const [name = '', ...args] = process.argv.slice(2);
  const command = commands[name];
  if (!command) throw new Error(`Expected one of: ${Object.keys(commands).join(', ')}.`);
  await install();
  process.exitCode = await command(args);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
