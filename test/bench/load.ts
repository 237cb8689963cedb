import { Agent, request } from 'node:http';

import { median } from './report.ts';

/** With no body, it is a GET. */
export type Post = (body?: string) => Promise<string>;

/** Node's plain client, on connections that stay open: fetch would take as much of the two cores as the server. */
export function poster(url: string, headers: Record<string, string> = {}): Post {
  const { hostname, port, pathname, search } = new URL(url);
  const agent = new Agent({ keepAlive: true });
  const options = {
    hostname,
    port,
    path: pathname + search,
    agent,
    headers: { ...headers, 'content-type': 'application/json' },
  };
  return (body) =>
    new Promise((resolve, reject) => {
      request({ ...options, method: body ? 'POST' : 'GET' }, (response) => {
        let text = '';
        response
          .setEncoding('utf8')
          .on('data', (chunk: string) => (text += chunk))
          .on('end', () => resolve(text));
      })
        .on('error', reject)
        .end(body);
    });
}

export interface Load {
  perSecond: number;
  medianMs: number;
  slowMs: number;
}

/** Each client sends its next request when it has the answer to its last. `slowMs` is the 99th percentile. */
export async function load(
  clients: number,
  requests: number,
  send: (i: number) => Promise<unknown>,
): Promise<Load> {
  const times: number[] = [];
  let next = 0;
  async function client(): Promise<void> {
    while (next < requests) {
      const sent = performance.now();
      await send(next++);
      times.push(performance.now() - sent);
    }
  }
  const started = performance.now();
  await Promise.all(Array.from({ length: clients }, client));
  return {
    perSecond: (1000 * requests) / (performance.now() - started),
    medianMs: median(times),
    slowMs: times.toSorted((a, b) => a - b)[Math.floor(0.99 * requests)]!,
  };
}
