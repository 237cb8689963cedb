import { availableParallelism, cpus } from 'node:os';
import { aborted } from 'node:util';

import { readSettings, stopSignal, workerSettings } from '@credence/contracts';
import {
  announceWorker,
  LANES,
  ObjectCache,
  openRegistry,
  runService,
  serveOperations,
} from '@credence/registry';

import { findAccelerator } from './accelerator.ts';
import { handleRun } from './handle.ts';
import { claimScratch } from './scratch.ts';
import { Spare } from './spare.ts';

await runService('worker', async (log) => {
  const stopping = stopSignal();
  const settings = readSettings(workerSettings, process.env);
  const accelerator = await findAccelerator(settings, log);
  const hasGpu = accelerator?.isGpu ?? false;
  const device =
    accelerator?.name ?? `cpu (${availableParallelism()} cores of ${cpus()[0]?.model.trim()})`;

  using scratch = claimScratch();
  await using registry = await openRegistry(settings, (error) => log.error(error));
  using _operations = await serveOperations(registry, settings);
  const cache = new ObjectCache(
    registry.objects,
    scratch.path,
    1e9 * settings.CREDENCE_DATASET_CACHE_GB,
  );
  using spare = new Spare(scratch.path);
  const stops = await Promise.all(
    LANES.map((lane) =>
      registry.queue.work(lane, hasGpu, (runId, ticket) =>
        handleRun(registry, runId, ticket, {
          scratch: scratch.path,
          cache,
          spare,
          accelerator,
          stopping,
          log: log.child({ runId }),
        }),
      ),
    ),
  );
  await using _presence = await announceWorker(registry, { device, hasGpu });
  log.info({ device }, 'ready');
  await aborted(stopping, registry);
  await Promise.all(stops.map((stop) => stop()));
});
