import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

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
  const FULL = expect.stringContaining('disk is full');
  expect(await box.run(...add('more', 5000))).toMatchObject({ status: 1, stderr: FULL });
  // Whether PostgreSQL can still write decides if this is refused, fails or waits.
  const training = box.run(...train);
  await Promise.race([training, setTimeout(10_000)]);
  rmSync(ballast);
  await training;

  const PATIENTLY = { timeout: 60_000, interval: 500 };
  await expect.poll(async () => (await box.run('status')).status, PATIENTLY).toBe(0);
  await box.json(...add('more', 5000));
  await box.json(...train);
  const runs = async () =>
    (await box.json('query', '{ runs { nodes { status error { message } } } }')).data.runs.nodes;
  const ended = expect.toBeOneOf([
    { status: 'SUCCEEDED', error: null },
    { status: 'FAILED', error: { message: FULL } },
  ]);
  await expect.poll(runs, PATIENTLY).toEqual((await runs()).map(() => ended));
  expect(await box.run('verify')).toMatchObject({ status: 0 });
});
