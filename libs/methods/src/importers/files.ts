import { posix } from 'node:path';

import { badInput, isClutter, LIMITS, pastLimit, quote } from '@credence/contracts';
import { unzipSync } from 'fflate';

/** The files that came with a model, by path. Nothing that a model names is looked for anywhere else. */
export type Files = Map<string, Uint8Array>;

/** The library holds each entry to the size that it declares. */
export function unzip(bytes: Uint8Array): Files {
  const { wholeFileBytes, harmlessBytes, expansion } = LIMITS;
  const limit = Math.min(wholeFileBytes, Math.max(harmlessBytes, expansion * bytes.length));
  let total = 0;
  unzipSync(bytes, {
    filter({ size, originalSize }) {
      if ((total += Math.max(size, originalSize)) > limit)
        throw pastLimit("The model's unpacked size", limit, 'bytes');
      return false;
    },
  });
  const filter = ({ name }: { name: string }): boolean =>
    !posix.normalize(name).split('/').some(isClutter);
  return new Map(
    Object.entries(unzipSync(bytes, { filter })).map(([name, file]) => [
      posix.normalize(name),
      file,
    ]),
  );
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
