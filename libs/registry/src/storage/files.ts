import { createHash, type Hash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';

const FLUSH_INTERVAL_MS = 50;

export async function* hashed(chunks: AsyncIterable<Buffer>, hash: Hash): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

/** Each chunk is good only until the next is asked for: a buffer for each would double the cost. */
export async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(2 ** 22);
  for (let at = 0; ;) {
    const { bytesRead } = await file.read({ buffer, position: at });
    if (bytesRead === 0) return;
    at += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function hashOf(file: FileHandle): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Writes a new file that survives a power cut. A failure leaves no file. */
export async function writeDurably(path: string, chunks: AsyncIterable<Buffer>): Promise<void> {
  await using file = await open(path, 'wx', 0o600);
  await using folder = await open(dirname(path));
  const writing = pipeline(chunks, createWriteStream(path, { highWaterMark: 2 ** 23 })).then(
    () => true,
  );
  try {
    // Flushing on the way keeps the disk busy while the bytes arrive, and not only after.
    while (!(await Promise.race([writing, setTimeout(FLUSH_INTERVAL_MS, false)])))
      await file.datasync();
    await Promise.all([file.datasync(), folder.sync()]);
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}
