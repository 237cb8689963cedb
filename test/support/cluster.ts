import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

import getPort from 'get-port';

import { prepareFolders } from '../../apps/cli/src/platform/folders.ts';
import { cleanEnvironment, Service } from '../../apps/cli/src/platform/service.ts';
import { prepareStorage } from '../../apps/cli/src/platform/storage.ts';
import { Credence } from '../../libs/client/src/credence.ts';

const CLI = join(import.meta.dirname, '../../apps/cli/dist/main.js');

/** APIs and workers that share only PostgreSQL and MinIO. Whatever dies is started again. */
export async function startCluster(home: string, apis: number, workers: number) {
  await using stack = new AsyncDisposableStack();
  const folders = prepareFolders(home);
  const stopping = new AbortController();
  const failures = [];
  const start = (specs) =>
    Promise.all(
      specs.map(async (spec) => {
        const service = stack.use(new Service(spec, folders.logs));
        await service.start(stopping.signal);
        service.supervise(stopping.signal).catch((error) => failures.push(error));
        return service;
      }),
    );

  const secrets = {
    database: randomUUID(),
    objects: randomUUID(),
    sessions: randomUUID(),
    admin: randomUUID() + randomUUID(),
  };
  const {
    specs,
    settings: { CREDENCE_UPLOAD_FOLDER: _, ...settings },
  } = await prepareStorage(folders, secrets, {});
  const [postgres, minio] = await start(specs);
  const app = (command, i, env) => ({
    name: `${command}-${i + 1}`,
    command: [process.execPath, CLI, command],
    env: {
      ...cleanEnvironment(),
      ...settings,
      CREDENCE_HOME: home,
      CREDENCE_DEVICE: 'cpu',
      TMPDIR: folders.scratch,
      ...env,
    },
    stopSignal: 'SIGTERM',
    orphanSignal: 'SIGKILL',
    isReady: (output) => output.includes('"msg":"ready"'),
  });
  const ports = await Promise.all(Array.from({ length: apis + 1 }, () => getPort()));
  const metricsPort = ports.pop();
  const [apiServices, workerServices] = await Promise.all([
    start(
      ports.map((port, i) =>
        app('api', i, {
          CREDENCE_PORT: port,
          CREDENCE_AUTH_SECRET: secrets.sessions,
          CREDENCE_ADMIN_KEY: secrets.admin,
          CREDENCE_METRICS_PORT: i === 0 ? metricsPort : undefined,
        }),
      ),
    ),
    start(Array.from({ length: workers }, (_each, i) => app('worker', i, {}))),
  ]);
  stack.defer(() => stopping.abort());
  return Object.assign(stack.move(), {
    postgres,
    minio,
    apis: apiServices,
    workers: workerServices,
    clients: ports.map(
      (port) => new Credence({ url: `http://127.0.0.1:${port}`, apiKey: secrets.admin }),
    ),
    metricsUrl: `http://127.0.0.1:${metricsPort}/metrics`,
    logs: folders.logs,
    settings,
    secrets,
    /** Of services that did not come back. */
    failures,
  });
}
