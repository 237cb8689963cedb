import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import { expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const ALONE = ['--mount', ...(process.getuid() ? ['--map-current-user', '--keep-caps'] : [])];
const mayMount = spawnSync('unshare', [...ALONE, 'true']).status === 0;

test.runIf(mayMount)('a full disk refuses writes, loses nothing, and needs only room', async () => {
  await using box = new Sandbox();
  mkdirSync(box.home);
  const mount = 'mount -t tmpfs -o size=400m,mode=700 disk "$CREDENCE_HOME" && exec "$@"';
  box.wrapper = ['unshare', ...ALONE, 'sh', '-c', mount, 'sh'];
  await box.start();
  box.env.CREDENCE_HOME = `/proc/${box.pid}/root${box.home}`;

  const add = (name, rows) => [
    ...`dataset add ${name} --label state`.split(' '),
    box.write(`${name}.csv`, patients(rows)),
  ];
  const train = 'train patients --model risk --method softmax --set epochs=2'.split(' ');
  await box.json(...add('patients', 500));
  await box.json(...train);

  const ballast = join(box.env.CREDENCE_HOME, 'ballast');
  spawnSync('dd', ['if=/dev/zero', `of=${ballast}`, 'bs=64k']);
  for (const args of [add('more', 5000), train]) {
    const { status, stderr } = await box.run(...args);
    expect([status, stderr]).toEqual([1, expect.stringContaining('disk is full')]);
  }

  rmSync(ballast);
  await expect.poll(async () => (await box.run('status')).status, { timeout: 60_000 }).toBe(0);
  await box.json(...add('more', 5000));
  expect(await box.json(...train)).toMatchObject({ version: 'risk@2' });
  expect(await box.run('verify')).toMatchObject({ status: 0 });
});
