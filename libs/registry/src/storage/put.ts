import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

import type { Transport } from './transport.ts';

export interface Body {
  chunks: AsyncIterable<Buffer>;
  bytes: number;
}

/** Streams to a signed URL, because the client's own upload buffers each part and hashes it twice more. Returns the ETag. */
export async function putSigned(
  transport: Transport,
  url: string,
  { chunks, bytes }: Body,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const request = transport
    .request(url, { method: 'PUT', signal, headers: { 'content-length': bytes } })
    // An error after the answer's head would end the process. Reading the body fails too.
    .on('error', () => {});
  const answered = async (): Promise<string | undefined> => {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const body = await text(response);
    if (response.statusCode === 200) return response.headers.etag;
    throw new Error(
      `The object store refused a write: ${/<Message>(.*?)</.exec(body)?.[1] ?? response.statusCode}`,
    );
  };
  const write = promisify<Buffer, void>(request.write.bind(request));
  const sent = async (): Promise<void> => {
    // Not a pipeline, which may ask for a chunk while the socket still holds the last.
    for await (const chunk of chunks) await write(chunk);
    request.end();
  };
  try {
    const [, etag] = await Promise.all([sent(), answered()]);
    return etag;
  } catch (error) {
    request.destroy();
    throw error;
  }
}

/** Each part must be read before the next is asked for. The last reads the source to its end, where a check may fail. */
export async function* partsOf({ chunks, bytes }: Body, partBytes: number): AsyncGenerator<Body> {
  const source = chunks[Symbol.asyncIterator]();
  let held: Buffer = Buffer.alloc(0);
  async function* take(most: number): AsyncGenerator<Buffer> {
    for (let wanted = most; wanted > 0;) {
      if (held.length === 0) {
        const next = await source.next();
        if (next.done) return;
        held = next.value;
      }
      const chunk = held.subarray(0, wanted);
      held = held.subarray(chunk.length);
      wanted -= chunk.length;
      yield chunk;
    }
  }
  try {
    let left = bytes;
    for (; left > partBytes; left -= partBytes) yield { chunks: take(partBytes), bytes: partBytes };
    yield { chunks: take(Infinity), bytes: left };
  } finally {
    // Not awaited, as it would wait for a stalled source's next chunk.
    source.return?.().catch(() => {});
  }
}
