import { collectDefaultMetrics, Gauge, Registry as Metrics } from '@prometheus-io/client';

import type { Registry } from '../registry.ts';
import { laneOf, LANES } from '../runs/queue.ts';
import { UNFINISHED } from '../runs/runs.ts';
import { liveWorkers } from '../workers/presence.ts';

/** Gives a way to scrape the queue and the workers, which every process sees alike, and this process's own figures. */
export function createMetrics(registry: Registry): () => Promise<string> {
  const all = new Metrics();
  collectDefaultMetrics({ register: all });
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge<string> =>
    new Gauge({ name: `credence_${name}`, help, labelNames, registers: [all] });
  const queued = gauge('queued_runs', 'Runs that wait for a worker.', 'lane', 'gpu');
  const running = gauge('running_runs', 'Runs that a worker has.', 'lane', 'gpu');
  const oldest = gauge(
    'oldest_queued_seconds',
    'The age of the oldest run that waits.',
    'lane',
    'gpu',
  );
  const workers = gauge('workers', 'Workers that are alive.', 'gpu');

  return async () => {
    const groups = await registry.db.run.groupBy({
      by: ['kind', 'status', 'needsGpu'],
      where: { status: UNFINISHED },
      _count: true,
      _min: { createdAt: true },
    });
    const alive = await liveWorkers(registry);
    // An autoscaler must see a zero, and not a missing series.
    for (const gpu of [false, true]) {
      workers.set({ gpu: String(gpu) }, alive.filter(({ hasGpu }) => hasGpu === gpu).length);
      for (const lane of gpu ? ['training'] : LANES) {
        const own = groups.filter((group) => laneOf(group) === lane && group.needsGpu === gpu);
        const { QUEUED = [], RUNNING = [] } = Object.groupBy(own, ({ status }) => status);
        const labels = { lane, gpu: String(gpu) };
        queued.set(
          labels,
          QUEUED.reduce((sum, { _count: count }) => sum + count, 0),
        );
        running.set(
          labels,
          RUNNING.reduce((sum, { _count: count }) => sum + count, 0),
        );
        oldest.set(
          labels,
          Math.max(
            0,
            ...QUEUED.map(({ _min: min }) => (Date.now() - Number(min.createdAt)) / 1000),
          ),
        );
      }
    }
    return all.metrics();
  };
}
