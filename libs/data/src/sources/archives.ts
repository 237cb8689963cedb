import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { crc32, createGunzip } from 'node:zlib';

import {
  badInput,
  CredenceError,
  isClutter,
  LIMITS,
  messageOf,
  pastLimit,
  quote,
} from '@credence/contracts';
import { openPromise, type Entry, type ZipFile } from 'yauzl';

/** A file in an archive. Its name is never used as a path, so it cannot lead anywhere. */
export interface Member {
  /** With `/` between folders. */
  name: string;
  bytes: number;
  read(): Promise<Buffer>;
  extractTo(path: string): Promise<void>;
}

export interface Archive extends Disposable {
  /** Sorted by name, with the clutter left out. */
  members: Member[];
}

function mostUnpacked(path: string): number {
  const { unpackedBytes, harmlessBytes, expansion } = LIMITS;
  return Math.min(unpackedBytes, Math.max(harmlessBytes, expansion * statSync(path).size));
}

const tooExpansive = (limit: number): CredenceError =>
  pastLimit("The archive's unpacked size", limit, 'bytes');

/** A fault of the disk keeps its own error, and is tried again. */
const damaged =
  (what: string) =>
  (error: unknown): never => {
    if (error instanceof CredenceError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw badInput(`${what} cannot be unpacked: ${messageOf(error).replace(/\.$/, '')}.`);
  };

export async function gunzip(path: string, target: string): Promise<void> {
  const limit = mostUnpacked(path);
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      if ((bytes += chunk.length) > limit) throw tooExpansive(limit);
      yield chunk;
    }
  }
  const steps = [
    createReadStream(path),
    createGunzip({ chunkSize: 2 ** 20 }),
    bounded,
    createWriteStream(target),
  ] as const;
  await pipeline(...steps).catch(damaged('The gzip file'));
}

/** Checks the sizes that the entries declare. The library holds each entry to its own. */
export async function openZip(path: string): Promise<Archive> {
  using stack = new DisposableStack();
  const zip = await openPromise(path, { autoClose: false }).catch(damaged('The zip file'));
  stack.defer(() => zip.close());
  if (zip.entryCount > LIMITS.files) throw pastLimit('The archive', LIMITS.files, 'files');
  const entries = await Array.fromAsync(zip.eachEntry()).catch(damaged('The zip file'));
  const limit = mostUnpacked(path);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit)
    throw tooExpansive(limit);

  const members = entries
    .map((entry) => memberOf(zip, entry))
    .filter(({ name }) => !name.endsWith('/') && !name.split('/').some(isClutter))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Object.assign(stack.move(), { members });
}

function memberOf(zip: ZipFile, entry: Entry): Member {
  const name = entry.fileName.normalize().replace(/^\.\//, '');
  async function* chunks(): AsyncGenerator<Buffer> {
    if (entry.isEncrypted()) throw new Error('it has a password');
    let checksum = 0;
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('its checksum is wrong');
  }
  return {
    name,
    bytes: entry.uncompressedSize,
    async read() {
      checkReadableWhole(quote(name), entry.uncompressedSize);
      return Buffer.concat(await Array.fromAsync(chunks()).catch(damaged(quote(name))));
    },
    extractTo: (path) => pipeline(chunks, createWriteStream(path)).catch(damaged(quote(name))),
  };
}

export function checkReadableWhole(what: string, bytes: number): void {
  if (bytes > LIMITS.wholeFileBytes) throw pastLimit(what, LIMITS.wholeFileBytes, 'bytes');
}
