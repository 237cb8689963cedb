import { isDeepStrictEqual } from 'node:util';

import { readSettings, stopSignal, storageSettings, type DeviceChoice } from '@credence/contracts';
import { Command } from 'commander';

import { home } from '../home.ts';
import { deviceOption } from '../options.ts';
import { runInForeground, workersFor } from '../platform/apps.ts';
import { findStores } from '../platform/stores.ts';

const WATCH_MS = 2000;

export const worker = new Command('worker')
  .description('take runs from the queue, with a process for each GPU')
  .addOption(deviceOption)
  .option('--software-driver', 'let webgpu mean a driver that computes on the CPU, for tests')
  .action(async (options: { device: DeviceChoice; softwareDriver?: true }) => {
    const stores = findStores();
    if (!stores)
      throw new Error(
        `Credence is not running in ${home}. Start it, or set CREDENCE_DATABASE_URL and the CREDENCE_S3_ settings.`,
      );
    // A home's stores have new ports at each start.
    const moved = new AbortController();
    using _watch = setInterval(
      () => isDeepStrictEqual(findStores(), stores) || moved.abort(),
      WATCH_MS,
    );
    const shared = {
      ...process.env,
      ...stores,
      ...(options.softwareDriver && { CREDENCE_SOFTWARE_DRIVER: '1' }),
    };
    process.exitCode = await runInForeground(
      'worker',
      workersFor(options.device).map((own) => ({ ...shared, ...own })),
      AbortSignal.any([stopSignal(), moved.signal]),
    );
    if (moved.signal.aborted)
      throw new Error(`Credence has stopped in ${home}, and so has this worker.`);
  });

export const api = new Command('api')
  .description('serve the API and the dashboard alone, from stores that the environment names')
  .action(async () => {
    process.exitCode = await runInForeground(
      'api',
      [{ NODE_ENV: 'production', ...process.env }],
      stopSignal(),
    );
  });

export const migrate = new Command('migrate')
  .description('bring the stores that the environment names up to date, as every start also does')
  .action(async () => {
    const { updateStores } = await import('@credence/registry/maintenance');
    await updateStores(readSettings(storageSettings, process.env));
    console.log('The database and the bucket are up to date.');
  });
