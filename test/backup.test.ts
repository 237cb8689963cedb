import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { unzipSync, zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';
import { ONE_PATIENT, patients } from './support/tables.ts';

const [source, target] = [new Sandbox(), new Sandbox()];
afterAll(() => Promise.all([source, target].map((box) => box[Symbol.asyncDispose]())));
const file = join(source.folder, 'backup.zip');

const addTable = (client, name, seed) =>
  client.addDataset(new Blob([patients(400, { seed })]), { name, label: 'state' });

test('a home that is in use comes back whole, with its unfinished runs', async () => {
  await source.start();
  const before = source.client();
  await (await addTable(before, 'patients', 0)).wait();
  const training = { dataset: 'patients', model: 'risk', options: { epochs: 3 } };
  await (await before.train(training)).wait();
  await before.setAlias('risk@1', 'live');
  const answer = await before.predict('risk@live', ONE_PATIENT);

  const runs = [await before.train({ ...training, seed: 1 }), await addTable(before, 'late', 1)];
  const saved = new AbortController();
  const writing = (async () => {
    for (let i = 0; !saved.signal.aborted; i++) await before.setAlias('risk@1', `alias-${i}`);
  })();
  await source.json('backup', file).finally(() => saved.abort());
  await writing;
  await source.stop();

  const bytes = readFileSync(file);
  const files = unzipSync(bytes);
  const flipped = Buffer.from(bytes);
  flipped[bytes.length >>> 1] ^= 1;
  for (const [content, cause] of [
    [bytes.subarray(0, -100), 'not a whole backup'],
    [flipped, 'is damaged'],
    [zipSync({ ...files, 'backup.json': Buffer.from('{"format":2}') }), 'Upgrade Credence'],
    [zipSync({ ...files, 'backup.json': Buffer.from('{"format":') }), 'not as it was saved'],
    [zipSync({ ...files, 'backup.json': Buffer.from('null') }), 'not as it was saved'],
  ]) {
    writeFileSync(join(target.folder, 'bad.zip'), content);
    expect(await target.run('restore', 'bad.zip')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }

  await target.json('restore', file);
  await target.start();
  const after = target.client();
  expect(await after.predict('risk@live', ONE_PATIENT)).toEqual(answer);
  for (const { id } of runs) await after.client.waitForRun(id);
  expect((await after.predict('risk', ONE_PATIENT)).version).toMatchObject({ reference: 'risk@2' });
  expect(await target.run('verify')).toMatchObject({ status: 0 });
  expect(await target.run('restore', file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('never replaces'),
  });
});
