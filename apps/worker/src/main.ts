import { availableParallelism, cpus } from 'node:os';
import { aborted } from 'node:util';

import { readSettings, stopSignal, storageSettings } from '@credence/contracts';
import { announceWorker, openRegistry } from '@credence/registry';
import { pino } from 'pino';

import { handleRun } from './handle.ts';

const log = pino({ name: 'worker' });

async function serve(stopping: AbortSignal): Promise<void> {
  const settings = readSettings(storageSettings, process.env);
  await using registry = await openRegistry(settings, (error) => log.error(error));
  const stopWorking = await registry.queue.work((runId, isLastTry) =>
    handleRun(registry, runId, { isLastTry, stopping, log: log.child({ runId }) }),
  );
  await using _presence = await announceWorker(
    registry,
    `cpu (${availableParallelism()} cores of ${cpus()[0]?.model.trim()})`,
  );
  log.info('ready');
  await aborted(stopping, registry);
  await stopWorking();
}

await serve(stopSignal());
