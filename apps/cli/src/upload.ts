import { accessSync, constants, createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';

import type { SizedStream } from '@credence/client';
import { checkUploadSize, isClutter, LIMITS, pastLimit, quote } from '@credence/contracts';
import { ZipFile } from 'yazl';

/** A file as it is, or a folder as a zip that is made on the way. */
export async function openForUpload(path: string): Promise<SizedStream> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder ${quote(path)}.`);
  if (!stats.isFile() && !stats.isDirectory())
    throw new Error(`${quote(path)} is neither a file nor a folder.`);
  accessSync(path, constants.R_OK);
  const { stream, bytes } = stats.isFile()
    ? { stream: createReadStream(path, { highWaterMark: 2 ** 20 }), bytes: stats.size }
    : await zipFolder(path);
  checkUploadSize(bytes);
  return { stream: Readable.toWeb(stream) as ReadableStream, bytes };
}

/** The same files give the same bytes, whatever their dates and modes, and so the same version. */
async function zipFolder(folder: string): Promise<{ stream: Readable; bytes: number }> {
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
  for (const { name, size } of filesIn(folder)) {
    if (++files > LIMITS.files) throw pastLimit('The folder', LIMITS.files, 'files');
    if ((total += size) > LIMITS.uploadBytes)
      throw pastLimit('The folder', LIMITS.uploadBytes, 'bytes');
    zip.addReadStreamLazy(name, { ...fixed, size }, (give) => {
      give(
        null,
        createReadStream(join(folder, name)).on('error', (error) => stream.destroy(error)),
      );
    });
  }
  // With nothing compressed, the size is known before the first byte is read. The library
  // predicts it wrongly for some long lists of files, unless the zip's end has the 64-bit form.
  const bytes = await new Promise<number>((resolve) =>
    zip.end({ forceZip64Format: true, comment: '' }, resolve as () => void),
  );
  return { stream, bytes };
}

function* filesIn(root: string, folder = ''): Generator<{ name: string; size: number }> {
  for (const entry of readdirSync(join(root, folder))
    .filter((name) => !isClutter(name))
    .toSorted()) {
    const name = join(folder, entry);
    const stats = statSync(join(root, name));
    if (stats.isDirectory()) yield* filesIn(root, name);
    if (!stats.isFile()) continue;
    accessSync(join(root, name), constants.R_OK);
    yield { name, size: stats.size };
  }
}
