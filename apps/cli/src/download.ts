import { accessSync, constants, createWriteStream, statSync } from 'node:fs';
import { mkdtempDisposable, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

import type { Client } from '@credence/client';
import { quote } from '@credence/contracts';

/** For before a run, whose result would otherwise have nowhere to go. */
export function checkWritable(file: string): void {
  const taken = statSync(file, { throwIfNoEntry: false })?.isFile() === false;
  if (taken || !statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`Cannot save to ${quote(file)}. Name a file in a folder that exists.`);
  accessSync(dirname(file), constants.W_OK);
}

/** The file appears only once it is whole. */
export async function save(content: AsyncIterable<Uint8Array>, file: string): Promise<void> {
  await using folder = await mkdtempDisposable(join(dirname(file), '.credence-'));
  const partial = join(folder.path, 'partial');
  await pipeline(content, createWriteStream(partial, { highWaterMark: 2 ** 23 }));
  await rename(partial, file);
}

export const download = (client: Client, path: string, file: string): Promise<void> =>
  save(client.download(path), file);
