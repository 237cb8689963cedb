import { accessSync, constants, statSync } from 'node:fs';
import { mkdtempDisposable, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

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
  await writeFile(partial, content);
  await rename(partial, file);
}

export const download = (client: Client, path: string, file: string): Promise<void> =>
  save(client.download(path), file);
