import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { build } from 'tsdown';

import { LINKS } from '../launcher/links.ts';
import { root } from '../launcher/shell.ts';
import type { Plan } from './plan.ts';

const FROM_REPOSITORY = {
  'gpu-check': 'infra/gpu-check/gpu-check.sh',
  'peer.py': 'infra/gpu-check/peer.py',
  'networks.py': 'test/bench/networks.py',
};
const OF_DAWN = ['package.json', 'LICENSE.md', 'index.js', 'dist/linux-x64'];

const GLIBC = /^(ld-|lib(c|dl|m|pthread|rt)\.)/;

function librariesOfNode(): string[] {
  const listed = execFileSync('ldd', [process.execPath], { encoding: 'utf8' });
  return listed.split(/\s+/).filter((word) => word.startsWith('/') && !GLIBC.test(basename(word)));
}

const bundle = (outDir: string): Promise<unknown> =>
  build({
    config: false,
    entry: join(import.meta.dirname, 'check.ts'),
    outDir,
    platform: 'node',
    target: 'node26',
    dts: false,
    logLevel: 'error',
    deps: { neverBundle: ['webgpu'], onlyBundle: false },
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
export async function stage(folder: string, plan: Plan): Promise<void> {
  const copy = (from: string, to: string): void =>
    cpSync(from, join(folder, to), { recursive: true, dereference: true });
  await bundle(folder);
  writeFileSync(join(folder, 'plan.json'), JSON.stringify(plan));
  for (const [to, from] of Object.entries(FROM_REPOSITORY)) copy(join(root, from), to);
  for (const part of OF_DAWN.map((each) => join('node_modules/webgpu', each)))
    copy(join(root, part), part);
  copy(process.execPath, 'bin/node');
  for (const library of [...librariesOfNode(), join(LINKS, 'runtime/libvulkan.so.1')])
    copy(library, join('lib', basename(library)));
}
