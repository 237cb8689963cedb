// Fills `release/` with what an installed package runs: the built apps, the launcher, and a list of the packages that they load.
import { cpSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { build } from 'tsdown';

import { UNBUNDLED } from '../bundling.ts';
import { BUILT, NPM_FLAGS } from '../launcher/setup.ts';
import { step } from '../launcher/shell.ts';
import { sha256 } from '../launcher/stamps.ts';

const TREE = 'release/tree';
const COPIED = [
  ...BUILT.filter((folder) => folder.startsWith('apps/')),
  'infra/launcher',
  'infra/cuda.yml',
  'infra/environment.yml',
  'libs/contracts/src/drivers.ts',
  'libs/contracts/src/tensorflow-env.ts',
  'package-lock.json',
  'prisma/migrations',
];

interface Lock {
  packages: Record<string, { version: string; dependencies?: object }>;
}

function loadedPackages(): Record<string, string> {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as Lock;
  const names = globSync('{apps,libs}/*')
    .flatMap((workspace) => Object.keys(packages[workspace]?.dependencies ?? {}))
    .filter((name) =>
      UNBUNDLED.some((each) => (typeof each === 'string' ? each === name : each.test(name))),
    );
  // The addon is compiled against the last.
  return Object.fromEntries(
    [...names, 'node-api-headers'].map((name) => [name, packages[`node_modules/${name}`]!.version]),
  );
}

rmSync('release', { recursive: true, force: true });
for (const path of COPIED)
  cpSync(path, join(TREE, path), { recursive: true, filter: (from) => !from.endsWith('.test.ts') });
const manifest = {
  name: 'credence',
  private: true,
  type: 'module',
  dependencies: loadedPackages(),
};
writeFileSync(join(TREE, 'package.json'), JSON.stringify(manifest, null, 2));
// This drops the rest from the copy of the lock, and keeps the versions that were tested.
await step('Listing the packages', 'npm', [
  'install',
  '--package-lock-only',
  '--omit-lockfile-registry-resolved',
  '--prefix',
  TREE,
  ...NPM_FLAGS,
]);

await build({
  config: false,
  entry: { credence: 'infra/release/bin.ts' },
  outDir: 'release',
  clean: false,
  // So that an older Node gets as far as the launcher's message.
  target: 'node20',
  fixedExtension: false,
  dts: false,
  logLevel: 'error',
});
const files = globSync(`${TREE}/**`)
  .filter((path) => statSync(path).isFile())
  .toSorted();
writeFileSync(
  'release/id',
  sha256(...files.flatMap((path) => [path, readFileSync(path)])).slice(0, 12),
);
