import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { setImmediate } from 'node:timers/promises';

export type Transport = Pick<typeof http, 'request'>;

/** A store may copy or join gigabytes without a word. */
const SLOW_FACTOR = 15;

const isSlow = (request: ClientRequest): boolean =>
  request.hasHeader('x-amz-copy-source') ||
  (request.method === 'POST' && request.path.includes('uploadId='));

/** Makes requests that fail once the store has kept them waiting this long for a byte. The client has no limit of its own. */
export function transportFor({ protocol }: URL, patienceMs: number): Transport {
  const { request }: Transport = protocol === 'https:' ? https : http;
  const watched = (...given: Parameters<typeof request>): ClientRequest => {
    const made = request(...given);
    return watch(made, isSlow(made) ? SLOW_FACTOR * patienceMs : patienceMs);
  };
  return { request: watched as typeof request };
}

function watch(request: ClientRequest, patienceMs: number): ClientRequest {
  let response: IncomingMessage | undefined;
  request.once('response', (given) => (response = given));
  return request.once('socket', (socket) => {
    // The silence is our own if the reader is behind, or the body's source is.
    const waitsForStore = (): boolean =>
      response
        ? !response.complete && response.readableLength === 0
        : request.writableEnded || socket.writableLength > 0;
    const check = async (): Promise<void> => {
      const { bytesRead } = socket;
      // A reader that has only just caught up has not yet been given what the system holds.
      await setImmediate();
      if (request.destroyed) return;
      if (socket.bytesRead > bytesRead || !waitsForStore()) socket.setTimeout(patienceMs);
      else
        (response ?? request).destroy(
          new Error(`The object store has not answered for ${patienceMs / 1000} seconds.`),
        );
    };
    const onSilence = (): void => void check();
    socket.setTimeout(patienceMs).on('timeout', onSilence);
    request.once('close', () => socket.off('timeout', onSilence));
  });
}
