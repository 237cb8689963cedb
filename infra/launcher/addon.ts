import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { ensureEnvironment } from './conda.ts';
import { findProgram, root, step } from './shell.ts';
import { unlessCurrent } from './stamps.ts';

/**
 * Builds tfjs-node-gpu's addon, unchanged, against conda-forge's libtensorflow. The package's own
 * install script would download TensorFlow 2.9 instead.
 */
export async function ensureAddon(tools: string): Promise<void> {
  const source = join(root, 'node_modules/@tensorflow/tfjs-node-gpu');
  const target = join(source, 'lib/napi-v8');
  await unlessCurrent(join(target, '.complete'), tools, async () => {
    const compiler =
      findProgram('g++', 'clang++') ??
      join(await ensureEnvironment('compiler', 'infra/launcher/compiler.yml'), 'bin/g++');
    const headers = [`${tools}/include`, `${root}/node_modules/node-api-headers/include`];
    const flags = ['-std=c++17', '-O2', '-w', ...headers.map((folder) => `-I${folder}`)];
    // With new tags, LD_LIBRARY_PATH can put the CUDA build in this one's place.
    const link = [
      `-L${tools}/lib`,
      '-ltensorflow',
      '-Wl,--enable-new-dtags',
      '-Xlinker',
      `-rpath=${tools}/lib`,
    ];
    const addon = [`${source}/binding/tfjs_backend.cc`, `${source}/binding/tfjs_binding.cc`];
    mkdirSync(target, { recursive: true });

    await step('Building the TensorFlow addon', compiler, [
      ...flags,
      '-shared',
      '-fPIC',
      '-DNAPI_VERSION=8',
      ...addon,
      ...link,
      `-o${target}/tfjs_binding.node`,
    ]);
    await step('Building the op lister', compiler, [
      ...flags,
      join(root, 'infra/launcher/list-ops.cc'),
      ...link,
      '-Wl,--allow-shlib-undefined',
      `-o${target}/list-ops`,
    ]);
    await step("Listing TensorFlow's ops", `${target}/list-ops`, [`${target}/ops.pb`]);
  });
}
