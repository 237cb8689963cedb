import { setTimeout } from 'node:timers/promises';

import type { Registry } from '../registry.ts';

const PATIENCE_MS = 2000;

/** The stores that do not answer. */
export async function unreachable({ db, objects }: Registry): Promise<string[]> {
  const checks = {
    database: db.$queryRaw`SELECT 1`,
    'object store': objects.client.bucketExists(objects.bucket),
  };
  const late = setTimeout(PATIENCE_MS, false, { ref: false });
  const failed = Object.entries(checks).map(async ([name, check]) =>
    (await Promise.race([check.catch(() => false), late])) ? [] : [name],
  );
  return (await Promise.all(failed)).flat();
}

/** Resolves once both stores answer, or the signal aborts. True if they did not at first. */
export async function outlastOutage(registry: Registry, signal: AbortSignal): Promise<boolean> {
  let hadOutage = false;
  while (!signal.aborted && (await unreachable(registry)).length > 0) {
    hadOutage = true;
    await setTimeout(500);
  }
  return hadOutage;
}
