import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { build } from 'tsdown';

import { root } from '../launcher/shell.js';
import type { Plan } from './plan.ts';

const FROM_REPOSITORY = {
  'gpu-check': 'infra/gpu-check/gpu-check.sh',
  'peer.py': 'infra/gpu-check/peer.py',
  'networks.py': 'test/bench/networks.py',
};
const OF_DAWN = ['package.json', 'LICENSE.md', 'index.js', 'dist/linux-x64'];

/** The libraries that Node brings with it, as opposed to the system's. */
function librariesOfNode(): string[] {
  const prefix = dirname(dirname(process.execPath));
  const listed = execFileSync('ldd', [process.execPath], { encoding: 'utf8' });
  return listed.split(/\s+/).filter((word) => word.startsWith(prefix) && word.includes('.so'));
}

const bundle = (outDir: string): Promise<unknown> =>
  build({
    config: false,
    entry: join(import.meta.dirname, 'check.ts'),
    outDir,
    platform: 'node',
    target: 'node24',
    dts: false,
    logLevel: 'error',
    deps: { neverBundle: ['webgpu'], onlyBundle: false },
    inputOptions: { resolve: { conditionNames: ['portable', 'node', 'import', 'default'] } },
    plugins: {
      name: 'tfjs',
      // The bundler cannot follow that module's `createRequire`.
      load: (id) =>
        id === join(root, 'libs/compute/src/tf.ts')
          ? "export * as tf from '@tensorflow/tfjs';"
          : null,
    },
  });

/** Fills a folder with all that the check needs, apart from glibc and the GPU's driver. */
export async function stage(folder: string, plan: Plan, loader: string): Promise<void> {
  const copy = (from: string, to: string): void =>
    cpSync(from, join(folder, to), { recursive: true, dereference: true });
  await bundle(folder);
  writeFileSync(join(folder, 'plan.json'), JSON.stringify(plan));
  for (const [to, from] of Object.entries(FROM_REPOSITORY)) copy(join(root, from), to);
  for (const part of OF_DAWN.map((each) => join('node_modules/webgpu', each)))
    copy(join(root, part), part);
  copy(process.execPath, 'bin/node');
  for (const library of [...librariesOfNode(), loader])
    copy(library, join('lib', basename(library)));
}
