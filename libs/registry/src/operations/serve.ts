import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';

import type { Registry } from '../registry.ts';
import { unreachable } from './health.ts';

type Answer = [status: number, text: string];

export const HEALTH_PATHS = ['/healthz', '/readyz'];

/** Alive means that the process answers, and ready that both stores do too. */
async function healthAt(registry: Registry, path: string): Promise<Answer> {
  if (!HEALTH_PATHS.includes(path)) return [404, 'There are /healthz, /readyz and /metrics.\n'];
  const missing = path === '/readyz' ? await unreachable(registry) : [];
  return missing.length > 0
    ? [503, `No answer from the ${missing.join(' or the ')}.\n`]
    : [200, 'ok\n'];
}

/** @param scrape Without it, there is no `/metrics`. */
export const operationsHandler =
  (registry: Registry, scrape?: () => Promise<string>) =>
  (request: IncomingMessage, response: ServerResponse): void => {
    const [path = ''] = request.url!.split('?');
    const answer =
      scrape && path === '/metrics'
        ? scrape().then((text): Answer => [200, text])
        : healthAt(registry, path);
    void answer
      .catch(
        (error: unknown): Answer => (registry.report(error), [503, 'The log has the cause.\n']),
      )
      .then(([status, text]) =>
        response
          .writeHead(status, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' })
          .end(text),
      );
  };

/** Serves health checks and metrics on a port of their own, if one is set. */
export async function serveOperations(
  registry: Registry,
  {
    CREDENCE_HOST: host,
    CREDENCE_METRICS_PORT: port,
  }: { CREDENCE_HOST: string; CREDENCE_METRICS_PORT?: number | undefined },
): Promise<Disposable | undefined> {
  if (port === undefined) return undefined;
  const { createMetrics } = await import('./metrics.ts');
  const server = createServer(operationsHandler(registry, createMetrics(registry)));
  await once(server.listen(port, host), 'listening');
  return { [Symbol.dispose]: () => server.close().closeAllConnections() };
}
