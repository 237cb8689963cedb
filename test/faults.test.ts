import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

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
const pidOf = (script) =>
  box
    .processes()
    .find(({ command }) => command.includes(script) && !/^(setpriv|choom)/.test(command))?.pid;

async function jobProcess() {
  await expect.poll(() => pidOf('credence job'), { timeout: 60_000, interval: 20 }).toBeDefined();
  return pidOf('credence job');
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

test('the next job goes to a spare process, which has loaded TensorFlow', async () => {
  await box.json(...train('first', 1));
  const mapped = () => readFileSync(`/proc/${pidOf('credence spare')}/maps`, 'utf8');
  await expect.poll(mapped, PATIENTLY).toContain('libtensorflow.so');
  const spare = pidOf('credence spare');
  const trained = box.json(...train('second', 30));
  expect(await jobProcess()).toBe(spare);
  expect(await trained).toMatchObject({ version: 'second@1' });
  await expect.poll(() => isAlive(spare), PATIENTLY).toBe(false);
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

test('a job that exhausts its memory is tried again, and harms nothing else', async () => {
  const trained = box.json(...train('greedy', 30));
  const job = await jobProcess();
  expect(readFileSync(`/proc/${job}/oom_score_adj`, 'utf8')).toBe('1000\n');
  execFileSync('prlimit', [`--pid=${job}`, '--data=100000000']);
  expect(await trained).toMatchObject({ version: 'greedy@1' });
  expect(await runOf('greedy')).toMatchObject({ attempt: 2 });
});

test('a training goes on from its checkpoint after SIGTERM and after kill -9, to the same bytes', async () => {
  const long = (model) => [...train(model, 600), '--set', 'batchSize=32'];
  const stateOf = async (model) =>
    (
      await box.json(
        'query',
        `{ runs(filter: { target: "${model}" }) { nodes { modelVersion { sha256 } history { epoch loss seconds } } } }`,
      )
    ).data.runs.nodes[0];
  const checkpoints = () => globSync('objects/*/checkpoints/*/*/*', { cwd: box.home }).toSorted();
  await box.json(...long('whole'));
  const whole = await stateOf('whole');

  const trained = box.json(...long('broken'));
  const begun = [];
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    const job = await jobProcess();
    const before = new Set(checkpoints());
    // A job that is held up has a checkpoint due when it goes on.
    await expect
      .poll(async () => (await runOf('broken')).stage, { timeout: 60_000 })
      .toBe('training');
    process.kill(job, 'SIGSTOP');
    begun.push((await stateOf('broken')).history[0]);
    // Meanwhile, a short job is not kept waiting.
    await Promise.all([
      box.json('evaluate', 'whole', 'patients', '--split', 'all'),
      setTimeout(5000),
    ]);
    process.kill(job, 'SIGCONT');
    await expect
      .poll(() => checkpoints().some((key) => !before.has(key)), { timeout: 60_000 })
      .toBe(true);
    process.kill(pidOf('worker/dist/main.js'), signal);
    await expect.poll(() => isAlive(job), PATIENTLY).toBe(false);
  }
  expect(await trained).toMatchObject({ version: 'broken@1' });
  expect(await runOf('broken')).toMatchObject({ attempt: 3 });

  const broken = await stateOf('broken');
  expect(broken.modelVersion).toEqual(whole.modelVersion);
  expect(broken.history.map(({ loss }) => loss)).toEqual(whole.history.map(({ loss }) => loss));
  // Only an epoch that was not run again keeps its time.
  expect(begun).toEqual([broken.history[0], broken.history[0]]);
});

test('an upload that is cut off leaves nothing behind', async () => {
  const { url, apiKey } = box.connection();
  const uploads = () => readdirSync(join(box.home, 'uploads'));
  await expect.poll(uploads, PATIENTLY).toEqual([]);
  const headers = { authorization: `Bearer ${apiKey}`, 'content-length': 1e6 };
  const upload = request(`${url}/projects/default/uploads`, { method: 'PUT', headers }).on(
    'error',
    () => {},
  );
  upload.write('half of it');
  await expect.poll(uploads, PATIENTLY).toHaveLength(1);
  upload.destroy();
  await expect.poll(uploads, PATIENTLY).toEqual([]);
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
