import { rmSync } from 'node:fs';
import { aborted } from 'node:util';

import { Client } from '@credence/client';
import { readSettings, signInSettings, type DeviceChoice } from '@credence/contracts';

import { ensureSecrets, home, recordRunning, RUNNING_FILE } from '../home.ts';
import { commandOf, workersFor } from './apps.ts';
import { checkPortIsFree, claimHome } from './claim.ts';
import { prepareFolders } from './folders.ts';
import { cleanEnvironment, Service, type ServiceSpec } from './service.ts';
import { prepareStorage } from './storage.ts';

export interface PlatformOptions {
  port: number;
  workers: number;
  device: DeviceChoice;
}

export interface Platform extends AsyncDisposable {
  client: Client;
  /** Resolves when asked to stop, and rejects if a service dies for good. */
  ended: Promise<void>;
}

/** Starts every service. Disposing of the result, or a failure here, stops them in reverse order. */
export async function startPlatform(
  { port, workers, device }: PlatformOptions,
  stopping: AbortSignal,
): Promise<Platform> {
  await using stack = new AsyncDisposableStack();
  stack.use(await claimHome());
  rmSync(RUNNING_FILE, { force: true });
  await checkPortIsFree(port);
  const signIn = readSettings(signInSettings, process.env);
  const secrets = ensureSecrets();
  const folders = prepareFolders(home);

  const services: Service[] = [];
  const start = async (specs: ServiceSpec[]): Promise<void> => {
    console.error(`Starting ${specs.map(({ name }) => name).join(', ')}…`);
    const group = specs.map((spec) => stack.use(new Service(spec, folders.logs)));
    services.push(...group);
    await Promise.all(group.map((service) => service.start(stopping)));
  };

  const { specs, settings } = await prepareStorage(folders, secrets, process.env);
  if (specs.length > 0) await start(specs);
  const env = {
    ...cleanEnvironment(),
    ...settings,
    NODE_ENV: 'production',
    TMPDIR: folders.scratch,
  };
  const devices = workersFor(device, { CUDA_VISIBLE_DEVICES: process.env.CUDA_VISIBLE_DEVICES });
  await start([
    app('api', 'api', {
      ...env,
      ...signIn,
      CREDENCE_PORT: String(port),
      CREDENCE_AUTH_SECRET: secrets.sessions,
      CREDENCE_ADMIN_KEY: secrets.adminKey,
    }),
    // A GPU has one worker, and any more use the CPU.
    ...Array.from({ length: workers }, (_, i) =>
      app(`worker-${i + 1}`, 'worker', { ...env, ...(devices[i] ?? { CREDENCE_DEVICE: 'cpu' }) }),
    ),
  ]);

  const url = `http://127.0.0.1:${port}`;
  recordRunning({ url, storage: settings });
  stack.defer(() => rmSync(RUNNING_FILE, { force: true }));
  const ended = Promise.race([
    aborted(stopping, services),
    ...services.map((service) => service.supervise(stopping)),
  ]);
  // The caller may be busy when this rejects, and awaits it later.
  ended.catch(() => {});
  return Object.assign(stack.move(), { client: new Client(url, secrets.adminKey), ended });
}

const app = (name: string, folder: 'api' | 'worker', env: NodeJS.ProcessEnv): ServiceSpec => ({
  name,
  command: commandOf(folder),
  env,
  stopSignal: 'SIGTERM',
  orphanSignal: 'SIGKILL',
  isReady: (output) => output.includes('"msg":"ready"'),
});
