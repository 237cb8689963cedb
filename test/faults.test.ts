import { randomUUID } from 'node:crypto';
import { once } from 'node:events';

import { afterAll, expect, test } from 'vitest';

import { isAlive, Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
await box.start();
await box.json(
  'dataset',
  'add',
  'patients',
  box.write('patients.csv', patients(3000)),
  '--label',
  'state',
);

const PATIENTLY = { timeout: 60_000, interval: 200 };
const train = (model, epochs) => [
  'train',
  'patients',
  '--model',
  model,
  '--method',
  'softmax',
  '--set',
  `epochs=${epochs}`,
  '--set',
  'patience=0',
];
const runOf = async (model) =>
  (
    await box.json(
      'query',
      `{ runs(filter: { target: "${model}" }) { nodes { id status stage attempt error { code message } modelVersion { reference } } } }`,
    )
  ).data.runs.nodes[0];
const pidOf = (script) => box.processes().find(({ command }) => command.includes(script))?.pid;

async function jobProcess() {
  await expect.poll(() => pidOf('job.js'), { timeout: 60_000, interval: 20 }).toBeDefined();
  return pidOf('job.js');
}

test('Ctrl-C on a command cancels its run and ends the job', async () => {
  const command = box.spawn(...train('interrupted', 10_000));
  await expect.poll(() => runOf('interrupted'), PATIENTLY).toMatchObject({ stage: 'training' });
  const job = await jobProcess();
  command.kill('SIGINT');
  expect(await once(command, 'exit')).toEqual([1, null]);
  expect(await runOf('interrupted')).toMatchObject({ status: 'CANCELLED', modelVersion: null });
  await expect.poll(() => isAlive(job), PATIENTLY).toBe(false);
});

test('a job that keeps dying is tried three times, then fails with a cause', async () => {
  await box.json(...train('doomed', 10_000), '--detach');
  for (let i = 0; i < 3; i++) {
    const job = await jobProcess();
    process.kill(job, 'SIGKILL');
    await expect.poll(() => isAlive(job), PATIENTLY).toBe(false);
  }
  await expect
    .poll(() => runOf('doomed'), PATIENTLY)
    .toMatchObject({
      status: 'FAILED',
      attempt: 3,
      error: { message: expect.stringContaining('memory ran out') },
    });
});

test('a run whose worker is killed is done again, and yields one version', async () => {
  const trained = box.json(...train('orphan', 30));
  const job = await jobProcess();
  process.kill(pidOf('worker/dist/main.js'), 'SIGKILL');
  expect(await trained).toMatchObject({ version: 'orphan@1' });
  expect(await runOf('orphan')).toMatchObject({ status: 'SUCCEEDED', attempt: 2 });
  expect(isAlive(job)).toBe(false);
});

test.each(['postgres\0-D', 'minio'])(
  'the platform comes back after %j is stopped',
  async (service) => {
    process.kill(pidOf(service), 'SIGINT');
    // A new name, as a version that already exists needs nothing of the object store.
    const add = async () => (await box.run('dataset', 'add', randomUUID(), 'patients.csv')).status;
    await expect.poll(add, PATIENTLY).toBe(0);
  },
);

test('Ctrl-C stops every process, and a restart finds the data and finishes the run', async () => {
  await box.json(...train('resumed', 30), '--detach');
  await jobProcess();
  const started = box.processes();
  expect(await box.stop('SIGINT')).toBe(0);
  expect(started.filter(({ pid }) => isAlive(pid))).toEqual([]);
  expect(await box.run('status')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not running'),
  });

  await box.start();
  expect((await box.run('status')).status).toBe(0);
  await expect
    .poll(() => runOf('resumed'), PATIENTLY)
    .toMatchObject({ attempt: 2, modelVersion: { reference: 'resumed@1' } });
});

test('even kill -9 leaves nothing running, and nothing lost', async () => {
  await box.json(...train('kept', 1));
  const started = box.processes();
  await box.stop('SIGKILL');
  await expect.poll(() => started.filter(({ pid }) => isAlive(pid)), PATIENTLY).toEqual([]);
  expect((await box.run('status')).stderr).toContain('not running');
  await box.start();
  expect(await box.json('evaluate', 'kept', 'patients')).toMatchObject({
    version: 'kept@1',
    rows: 300,
  });
});
