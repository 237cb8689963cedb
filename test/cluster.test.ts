// `npm run test:faults` is this with 120 faults.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { seededRandom } from '@credence/contracts';
import { afterAll, expect, test, vi } from 'vitest';

import { startCluster } from './support/cluster.ts';
import { processesBelow, Sandbox } from './support/platform.ts';
import { runSql } from './support/storage.ts';
import { ONE_PATIENT, patients } from './support/tables.ts';

const FAULTS = Number(process.env.FAULTS ?? 8);
const PATIENTLY = { timeout: 180_000, interval: 500 };

const box = new Sandbox();
const cluster = await startCluster(box.home, 2, 3);
afterAll(async () => {
  await cluster[Symbol.asyncDispose]();
  await box[Symbol.asyncDispose]();
});
const { clients } = cluster;
const random = seededRandom(1);
const anyOf = (items) => items[random.below(items.length)];
const sql = (text) => runSql(cluster.settings.CREDENCE_DATABASE_URL, text);
const unfinished = async () =>
  (await sql(`SELECT id FROM "Run" WHERE "finishedAt" IS NULL`)).length;
const statusOf = (url) =>
  fetch(url).then(
    ({ status }) => status,
    () => 0,
  );

const addTable = (client, name, seed) =>
  client.addDataset(new Blob([patients(300, { seed })]), { name, label: 'state' });
const train = (client, seed) =>
  client.train({
    dataset: 'patients',
    model: 'risk',
    method: 'softmax',
    options: { epochs: 20 },
    seed,
  });

test('a run, its news and an alias reach every replica', async () => {
  await (await addTable(clients[0], 'patients', 0)).wait();
  const runs = [await train(clients[0], 0), await train(clients[0], 1)];
  await Promise.all(runs.map(({ id }) => clients[1].client.waitForRun(id)));
  for (const [i, version] of ['risk@1', 'risk@2'].entries()) {
    await clients[i].setAlias(version, 'live');
    expect((await clients[1 - i].predict('risk@live', ONE_PATIENT)).version).toMatchObject({
      reference: version,
    });
  }
});

test('metrics tell of the queue and the workers, on their own port alone', async () => {
  const needy = await clients[0].train({ dataset: 'patients', model: 'needy', gpu: true });
  const text = await (await fetch(cluster.metricsUrl)).text();
  expect(text).toContain('credence_queued_runs{lane="training",gpu="true"} 1');
  expect(text).toContain('credence_queued_runs{lane="short",gpu="false"} 0');
  expect(text).toContain('credence_workers{gpu="false"} 3');
  expect(await statusOf(`${clients[0].client.url}/metrics`)).toBe(404);
  await needy.cancel();
});

test('a replica whose object store does not answer is alive but not ready', async () => {
  const states = () =>
    Promise.all(['healthz', 'readyz'].map((path) => statusOf(`${clients[1].client.url}/${path}`)));
  expect(await states()).toEqual([200, 200]);
  process.kill(cluster.minio.pid, 'SIGSTOP');
  using _back = { [Symbol.dispose]: () => process.kill(cluster.minio.pid, 'SIGCONT') };
  expect(await states()).toEqual([200, 503]);
});

const below = (services, script) =>
  services
    .flatMap(({ pid }) => (pid ? processesBelow(pid) : []))
    .filter(({ command }) => command.includes(script));
const workers = () => below(cluster.workers, 'worker/dist/main.js');
/** A fault is the processes that it may strike, and its signal. */
const KINDS = {
  'a worker falls silent, and comes back': [
    () => workers().filter(({ pid }) => processesBelow(pid).length > 0),
    'SIGSTOP',
  ],
  'a worker is killed': [workers, 'SIGKILL'],
  'an API is killed': [() => below(cluster.apis, 'api/dist/main.js'), 'SIGKILL'],
  'PostgreSQL crashes': [() => [cluster.postgres], 'SIGKILL'],
  'a job is killed': [() => below(cluster.workers, 'credence job'), 'SIGKILL'],
  'MinIO is killed': [() => [cluster.minio], 'SIGKILL'],
  'a worker is stopped': [workers, 'SIGTERM'],
  'PostgreSQL restarts': [() => [cluster.postgres], 'SIGINT'],
};

async function strike([targets, signal]) {
  const hit = () => {
    const { pid } = anyOf(targets()) ?? {};
    process.kill(pid, signal);
    return pid;
  };
  const pid = await vi.waitFor(hit, { timeout: 120_000, interval: 100 });
  if (signal !== 'SIGSTOP') return {};
  // Longer than the queue waits for it. Another fault may have ended it by then.
  return {
    woken: setTimeout(16_000)
      .then(() => process.kill(pid, 'SIGCONT'))
      .catch(() => {}),
  };
}

/** Keeps writing, and notes what the server acknowledged. */
async function write(acknowledged, stopping) {
  for (let seed = 2; !stopping.aborted; seed++) {
    const client = anyOf(clients);
    try {
      await client.setAlias(anyOf(['risk@1', 'risk@2']), `alias-${seed}`);
      acknowledged.aliases.push(`alias-${seed}`);
      if (seed % 3 === 0 && (await unfinished()) < 6)
        acknowledged.runs.push(
          (await (seed % 9 ? train(client, seed) : addTable(client, `table-${seed}`, seed))).id,
        );
    } catch {
      acknowledged.refusals++;
    }
    await setTimeout(150);
  }
}

test(
  `${FAULTS} faults under load lose nothing, and leave nothing stuck or done twice`,
  { timeout: 300_000 + 10_000 * FAULTS },
  async () => {
    const acknowledged = { runs: [], aliases: [], refusals: 0 };
    const stopping = new AbortController();
    const writing = write(acknowledged, stopping.signal);
    const struck = [];
    for (let i = 0; i < FAULTS; i++) {
      await setTimeout(1000 + random.below(2500));
      const kinds = Object.values(KINDS);
      struck.push(await strike(kinds[i] ?? anyOf(kinds)));
    }
    stopping.abort();
    await Promise.all([writing, ...struck.map(({ woken }) => woken)]);
    await expect.poll(unfinished, PATIENTLY).toBe(0);
    expect(cluster.failures).toEqual([]);

    const runs = await sql(`
    SELECT id, kind, status, attempt, "errorMessage" AS cause,
      (SELECT count(*)::int FROM "ModelVersion" WHERE "runId" = r.id) AS versions
    FROM "Run" r WHERE status <> 'CANCELLED'`);
    const aliases = await sql('SELECT name FROM "Alias"');
    expect(runs.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged.runs));
    expect(aliases.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged.aliases));
    const { SUCCEEDED: succeeded = [], FAILED: failed = [] } = Object.groupBy(
      runs,
      ({ status }) => status,
    );
    expect(
      runs.filter(
        (run) => run.versions !== Number(run.kind === 'TRAIN' && run.status === 'SUCCEEDED'),
      ),
    ).toEqual([]);
    // A run may fail only by being struck on each of its tries.
    expect(failed.filter(({ attempt }) => attempt < 3)).toEqual([]);
    expect(succeeded.filter(({ attempt }) => attempt > 1)).not.toEqual([]);

    Object.assign(box.env, {
      CREDENCE_URL: clients[0].client.url,
      CREDENCE_API_KEY: cluster.secrets.admin,
    });
    await expect.poll(() => statusOf(`${clients[0].client.url}/readyz`), PATIENTLY).toBe(200);
    expect(await box.run('verify')).toMatchObject({ status: 0 });

    const logs = globSync(join(cluster.logs, '{api,worker}*'))
      .map((path) => readFileSync(path, 'utf8'))
      .join('');
    expect(Object.values(cluster.secrets).filter((secret) => logs.includes(secret))).toEqual([]);
    expect(logs.split('\n').filter((line) => line && !line.startsWith('{"level"'))).toEqual([]);
    console.log({
      faults: FAULTS,
      acknowledged: acknowledged.runs.length + acknowledged.aliases.length,
      refused: acknowledged.refusals,
      succeeded: succeeded.length,
      afterAnotherTry: succeeded.filter(({ attempt }) => attempt > 1).length,
      failed: failed.map(({ cause }) => cause),
    });
  },
);
