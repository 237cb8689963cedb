import { once } from 'node:events';
import { aborted } from 'node:util';

import { apiSettings, readSettings, stopSignal } from '@credence/contracts';
import { openRegistry, runService, serveOperations, startUpkeep } from '@credence/registry';

import { createServer } from './http/server.ts';

/** For requests that are under way. Subscriptions would hold the server open for ever. */
const DRAIN_MS = 2000;

await runService('api', async (log) => {
  const stopping = stopSignal();
  const settings = readSettings(apiSettings, process.env);
  await using registry = await openRegistry(settings, (error) => log.error(error));
  using _upkeep = await startUpkeep(registry);
  await using server = await createServer(registry, settings);
  await once(server.listen(settings.CREDENCE_PORT, settings.CREDENCE_HOST), 'listening');
  using _operations = await serveOperations(registry, settings);
  log.info('ready');
  await registry.analysts.start();
  await aborted(stopping, server);
  setTimeout(() => server.closeAllConnections(), DRAIN_MS).unref();
});
