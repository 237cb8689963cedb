import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

import getPort from 'get-port';
import { afterAll, expect, test } from 'vitest';

import { cache } from '../infra/launcher/cache.ts';
import { root } from '../infra/launcher/shell.ts';
import { launch, visit } from './support/browser.ts';
import { patients } from './support/tables.ts';

// What is committed, installed by someone who is not root, with empty caches and nothing of the checkout's.

const scratch = mkdtempDisposableSync(join(tmpdir(), 'credence-install-'));
afterAll(() => scratch.remove(), 600_000);
const at = (...path) => join(scratch.path, ...path);
const isRoot = process.getuid() === 0;
const AS_USER = isRoot ? ['--reuid=65534', '--regid=65534', '--clear-groups'] : [];
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_|CREDENCE_|XDG_|MAMBA_|INIT_CWD|LD_LIBRARY_PATH|NODE_(ENV|COMPILE))/.test(name),
    ),
  ),
  HOME: scratch.path,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => ![root, cache].some((own) => folder.startsWith(own)))
    .join(delimiter),
  npm_config_registry: execFileSync('npm', ['config', 'get', 'registry'], {
    encoding: 'utf8',
  }).trim(),
};
const run = async (cwd, ...command) =>
  (await promisify(execFile)('setpriv', [...AS_USER, ...command], { cwd, env })).stdout;

execFileSync('git', ['clone', '--quiet', '--no-hardlinks', root, at('clone')]);
for (const folder of ['tarball', 'git']) {
  mkdirSync(at(folder));
  writeFileSync(at(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(at(folder, 'patients.csv'), patients(600));
}
if (isRoot) execFileSync('chown', ['-R', '65534:65534', scratch.path]);

test.each([
  ['tarball', async () => at('clone', (await run(at('clone'), 'npm', 'pack', '--silent')).trim())],
  ['git', async () => `git+file://${at('clone')}`],
])(
  'from the %s, a user adds a table, trains, compares and opens the dashboard',
  async (name, source) => {
    const cwd = at(name);
    await run(cwd, 'npm', 'install', await source());
    const command = ['env', `CREDENCE_HOME=${at(name, 'home')}`, 'node_modules/.bin/credence'];
    const credence = (line) => run(cwd, ...command, ...line.split(' '));

    const up = spawn('setpriv', [...AS_USER, ...command, 'up', '--port', `${await getPort()}`], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await using _stop = {
      async [Symbol.asyncDispose]() {
        if (up.kill()) await once(up, 'exit');
      },
    };
    for await (const line of createInterface(up.stdout)) if (line.includes('http://')) break;

    await credence('dataset add patients patients.csv --label state');
    await credence('train patients --model risk');
    await credence('train patients --model risk --method softmax');
    expect(await credence('compare risk@1 risk@2')).toMatch(/risk@1[^]*risk@2[^]*accuracy/i);
    expect(await credence('predict risk patients.csv --out scored.csv')).toContain(
      'scored 600 rows',
    );
    expect(await run(cwd, 'node', '-p', 'typeof require("credence/client").Credence')).toBe(
      'function\n',
    );

    await using browser = await launch();
    const problems = [];
    const page = await visit(browser, (await credence('dashboard')).trim(), problems);
    await page.goto('/compare/?v=risk@1&v=risk@2');
    await page.getByText('= cannot be').first().waitFor();
    expect(problems).toEqual([]);
  },
  900_000,
);
