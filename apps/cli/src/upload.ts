import {
  accessSync,
  constants,
  createReadStream,
  readdirSync,
  readFileSync,
  statSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { setFlagsFromString } from 'node:v8';

import type { SizedStream } from '@credence/client';
import { checkUploadSize, isClutter, LIMITS, pastLimit, quote } from '@credence/contracts';
import { ZipFile } from 'yazl';

const CHUNK_BYTES = 2 ** 20;

interface Entry {
  /** In the zip. */
  name: string;
  path: string;
  size: number;
}

interface Content {
  stream: AsyncIterable<Buffer>;
  bytes: number;
}

export function statReadable(path: string): Stats {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder ${quote(path)}.`);
  if (!stats.isFile() && !stats.isDirectory())
    throw new Error(`${quote(path)} is neither a file nor a folder.`);
  accessSync(path, constants.R_OK);
  return stats;
}

/** A file as it is, or a folder as a zip that is made on the way. */
export async function openForUpload(path: string): Promise<SizedStream> {
  const stats = statReadable(path);
  return sized(
    stats.isFile()
      ? { stream: createReadStream(path, { highWaterMark: CHUNK_BYTES }), bytes: stats.size }
      : await zipEntries(filesIn(path)),
  );
}

export const openZipOf = async (files: Omit<Entry, 'size'>[]): Promise<SizedStream> =>
  sized(await zipEntries(files.map((file) => ({ ...file, size: statReadable(file.path).size }))));

function sized({ stream, bytes }: Content): SizedStream {
  // Without this, streaming a large file starts a full garbage collection every 64 MB.
  setFlagsFromString('--external-memory-accounted-in-global-limit');
  checkUploadSize(bytes);
  return { stream: ReadableStream.from(stream) as SizedStream['stream'], bytes };
}

/** The same files give the same bytes, whatever their dates and modes, and so the same version. */
async function zipEntries(entries: Iterable<Entry>): Promise<Content> {
  const zip = new ZipFile();
  const stream = zip.outputStream as Readable;
  zip.on('error', (error: Error) => stream.destroy(error));
  const fixed = {
    compress: false,
    mtime: new Date(2000, 0, 1),
    forceDosTimestamp: true,
    mode: 0o10_0644,
  };
  let [files, total] = [0, 0];
  for (const { name, path, size } of entries) {
    if (++files > LIMITS.files) throw pastLimit('The folder', LIMITS.files, 'files');
    if ((total += size) > LIMITS.uploadBytes)
      throw pastLimit('The folder', LIMITS.uploadBytes, 'bytes');
    zip.addReadStreamLazy(name, { ...fixed, size }, (give) => {
      give(
        null,
        contentOf(path, size).on('error', (error) => stream.destroy(error)),
      );
    });
  }
  // With nothing compressed, the size is known before the first byte is read. The library
  // predicts it wrongly for some long lists of files, unless the zip's end has the 64-bit form.
  const bytes = await new Promise<number>((resolve) =>
    zip.end({ forceZip64Format: true, comment: '' }, resolve as () => void),
  );
  return { stream: batched(stream), bytes };
}

/** A small file is read in one go, as the thread pool's round trips take longer than the reading. */
function contentOf(path: string, size: number): Readable {
  if (size > 16 * CHUNK_BYTES) return createReadStream(path, { highWaterMark: CHUNK_BYTES });
  function* whole(): Generator<Buffer> {
    yield readFileSync(path);
  }
  return Readable.from(whole(), { objectMode: false });
}

/** A zip has several small pieces for each file, and each would be a write to the socket. */
async function* batched(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const batch: Buffer[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    batch.push(piece);
    if ((bytes += piece.length) < CHUNK_BYTES) continue;
    yield Buffer.concat(batch.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(batch);
}

function* filesIn(root: string, folder = ''): Generator<Entry> {
  for (const entry of readdirSync(join(root, folder))
    .filter((name) => !isClutter(name))
    .toSorted()) {
    const name = join(folder, entry);
    const path = join(root, name);
    const stats = statSync(path);
    if (stats.isDirectory()) yield* filesIn(root, name);
    if (!stats.isFile()) continue;
    accessSync(path, constants.R_OK);
    yield { name, path, size: stats.size };
  }
}
