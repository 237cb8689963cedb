import { CredenceError } from '@credence/contracts';
import { expect, test, vi } from 'vitest';

import {
  member,
  registry,
  settings,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { runSql } from '../../../../test/support/storage.ts';
import {
  Attempt,
  AttemptSuperseded,
  cancelRun,
  startUpkeep,
  waitingFor,
  watchRun,
} from '../index.ts';

const { db } = registry;
const caller = await member();
await work(await submitDataset(caller, 'patients'));

const jobsFor = (id) =>
  runSql(
    settings.CREDENCE_DATABASE_URL,
    `SELECT id FROM pgboss.job WHERE data->>'runId' = '${id}'`,
  );
const reload = ({ id }) => db.run.findUniqueOrThrow({ where: { id } });

test('a run, its job and its audit event stand or fall together', async () => {
  const run = await submitTraining(caller);
  expect(await jobsFor(run.id)).toHaveLength(1);
  expect(await db.auditEvent.count({ where: { subject: run.id, actorId: caller.user.id } })).toBe(
    1,
  );

  const enqueue = registry.queue.enqueue.bind(registry.queue);
  let lost;
  vi.spyOn(registry.queue, 'enqueue').mockImplementationOnce(async (tx, made) => {
    lost = made.id;
    await enqueue(tx, made);
    throw new Error('connection lost');
  });
  await expect(submitTraining(caller)).rejects.toThrow('connection lost');
  expect(await jobsFor(lost)).toEqual([]);
  expect([
    await db.run.count({ where: { id: lost } }),
    await db.auditEvent.count({ where: { subject: lost } }),
  ]).toEqual([0, 0]);
});

test('twenty versions registered at once are numbered 1 to 20', async () => {
  const runs = await Promise.all(
    Array.from({ length: 20 }, () => submitTraining(caller, { model: 'race' })),
  );
  const numbers = (await Promise.all(runs.map((run) => work(run)))).map(
    ({ modelVersion }) => modelVersion.number,
  );
  expect(numbers.toSorted((a, b) => a - b)).toEqual(runs.map((_, i) => i + 1));
});

test('no version appears if its bytes could not be stored', async () => {
  const run = await submitTraining(caller, { model: 'unstored' });
  vi.spyOn(registry.objects.client, 'presignedUrl').mockRejectedValueOnce(new Error('disk full'));
  await expect(work(run)).rejects.toThrow('disk full');
  expect(await db.model.count({ where: { name: 'unstored' } })).toBe(0);
});

test('a worker that was replaced cannot write, so a run yields one version', async () => {
  const run = await submitTraining(caller, { model: 'fenced' });
  const stale = await Attempt.claim(registry, run.id);
  const fresh = await Attempt.claim(registry, run.id);
  await expect(stale.beat([])).rejects.toThrow(AttemptSuperseded);
  await expect(stale.fail(new CredenceError('INTERNAL', 'late'))).rejects.toThrow(
    AttemptSuperseded,
  );
  await expect(work(run, stale)).rejects.toThrow(AttemptSuperseded);
  expect(await work(run, fresh)).toMatchObject({
    status: 'SUCCEEDED',
    attempt: 2,
    modelVersion: { number: 1 },
  });
  expect(await Attempt.claim(registry, run.id)).toBeUndefined();
});

test('a cancelled run makes nothing, even if its job finishes', async () => {
  const run = await submitTraining(caller, { model: 'cancelled' });
  const attempt = await Attempt.claim(registry, run.id);
  await cancelRun(caller, run.id);
  await expect(work(run, attempt)).rejects.toThrow(AttemptSuperseded);
  expect(await db.model.count({ where: { name: 'cancelled' } })).toBe(0);
  await expect(cancelRun(caller, run.id)).rejects.toThrow('already ended');
});

test('a watcher sees each change, and the end', async () => {
  const run = await submitTraining(caller);
  const states = watchRun(caller, run.id);
  const next = async () => (await states.next()).value;
  expect(await next()).toMatchObject({ status: 'QUEUED' });
  const attempt = await Attempt.claim(registry, run.id);
  expect(await next()).toMatchObject({ status: 'RUNNING' });
  await attempt.beat([{ stage: 'training', fraction: 0.5 }]);
  expect(await next()).toMatchObject({ stage: 'training', progress: 0.5 });
  await work(run, attempt);
  expect([await next(), await next()]).toMatchObject([{ status: 'SUCCEEDED' }, undefined]);
  expect(registry.queue.changes.listenerCount(run.id)).toBe(0);
});

test('a silent run stops showing as running, and fails with a cause once its tries are spent', async () => {
  using _upkeep = await startUpkeep(registry);
  const run = await submitTraining(caller);
  await Attempt.claim(registry, run.id);
  await db.run.update({ where: { id: run.id }, data: { heartbeatAt: new Date(0) } });
  await expect.poll(() => reload(run), { timeout: 30_000 }).toMatchObject({ status: 'QUEUED' });

  for (const attempt of [2, 3])
    expect((await Attempt.claim(registry, run.id)).run).toMatchObject({ attempt });
  expect(await Attempt.claim(registry, run.id)).toBeUndefined();
  expect(await reload(run)).toMatchObject({ status: 'FAILED', errorCode: 'WORKER_LOST' });
});

test('a run that gets further each time never runs out of tries', async () => {
  const run = await submitTraining(caller);
  for (let i = 0; i < 5; i++) await (await Attempt.claim(registry, run.id)).advance();
  expect(await reload(run)).toMatchObject({ status: 'RUNNING', attempt: 5 });
});

test('once a run is queued again, its old job cannot take it from the new one', async () => {
  const run = await submitTraining(caller);
  await (await Attempt.claim(registry, run.id)).requeue();
  const fresh = await Attempt.claim(registry, run.id, 1);
  expect(await Attempt.claim(registry, run.id, 0)).toBeUndefined();
  expect(await work(run, fresh)).toMatchObject({ status: 'SUCCEEDED', tries: 1 });
});

test('only a worker with a GPU is offered a run that needs one, and the run says what it waits for', async () => {
  const [needy, plain] = [
    await submitTraining(caller, { gpu: true }),
    await submitTraining(caller),
  ];
  const offered = async (hasGpu, last) => {
    const ids = [];
    const stop = await registry.queue.work('training', hasGpu, async (id) => void ids.push(id));
    await expect.poll(() => ids, { timeout: 60_000 }).toContain(last.id);
    await stop();
    return ids;
  };
  expect(await offered(false, plain)).not.toContain(needy.id);
  expect(await offered(true, needy)).toEqual([needy.id]);
  expect(
    [[], [{ hasGpu: false }], [{ hasGpu: true }]].map((workers) =>
      [needy, plain].map((run) => waitingFor(run, workers)),
    ),
  ).toEqual([
    ['a worker with a GPU, and none is running', 'a worker, and none is running'],
    ['a worker with a GPU, and none is running', 'a worker to be free'],
    ['a worker with a GPU to be free', 'a worker to be free'],
  ]);
});
