import { once } from 'node:events';
import { aborted } from 'node:util';

import { apiSettings, readSettings, stopSignal } from '@credence/contracts';
import { openRegistry, startUpkeep } from '@credence/registry';
import { pino } from 'pino';

import { createServer } from './http/server.ts';

const log = pino({ name: 'api' });

async function serve(stopping: AbortSignal): Promise<void> {
  const settings = readSettings(apiSettings, process.env);
  await using registry = await openRegistry(settings, (error) => log.error(error));
  using _upkeep = await startUpkeep(registry);
  const server = await createServer(registry, settings);
  await once(server.listen(settings.CREDENCE_PORT, '127.0.0.1'), 'listening');
  log.info('ready');
  await registry.analysts.start();
  await aborted(stopping, server);
  // Subscriptions would otherwise hold the server open.
  server.close().closeAllConnections();
}

await serve(stopSignal());
