import { posix } from 'node:path';

import { badInput, checkModelSize, quote } from '@credence/contracts';
import { openZip } from '@credence/data/archives';

/** The files that came with a model, by path. Nothing that a model names is looked for anywhere else. */
export type Files = Map<string, Uint8Array>;

export async function unzip(path: string): Promise<Files> {
  using archive = await openZip(path);
  checkModelSize(archive.members.reduce((sum, { bytes }) => sum + bytes, 0));
  const files: Files = new Map();
  for (const member of archive.members)
    files.set(posix.normalize(member.name), await member.read());
  return files;
}

export type Neighbours = (path: string) => Uint8Array;

/** Finds the files of weights that the model at `from` names. */
export const neighboursOf =
  (files: Files, from: string): Neighbours =>
  (path) => {
    const file = files.get(posix.join(posix.dirname(from), path));
    if (file) return file;
    throw badInput(
      `The model keeps weights in ${quote(path)}, which did not come with it. Put that file beside the model, or zip them together.`,
    );
  };

/** A copy, as the numbers of a typed array must be aligned. */
export const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;
