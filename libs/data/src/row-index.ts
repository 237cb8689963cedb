import { readFile, writeFile } from 'node:fs/promises';

import { decodeSafetensors, encodeSafetensors, vector } from './safetensors.ts';

export interface Identities {
  /** A 64-bit hash of each row's id or values, as two words, low first. */
  hashes: Uint32Array;
  /** Numbers the rows that share a hash, from 1. */
  occurrences: Uint32Array;
}

export interface RowIndex extends Identities {
  /** Each row's place in SPLITS. */
  splits: Uint8Array;
}

export const writeIndex = (
  path: string,
  { hashes, occurrences, splits }: RowIndex,
): Promise<void> =>
  writeFile(
    path,
    encodeSafetensors({
      hashes: vector(hashes),
      occurrences: vector(occurrences),
      splits: vector(splits),
    }),
  );

export async function readIndex(path: string): Promise<RowIndex> {
  const { hashes, occurrences, splits } = decodeSafetensors(await readFile(path));
  return {
    hashes: hashes!.values,
    occurrences: occurrences!.values,
    splits: splits!.values,
  } as RowIndex;
}

/** A row's place in a random order that depends on its contents, and not on where it is in the file. */
export function shuffleOf({ hashes, occurrences }: Identities, row: number): number {
  // MurmurHash3's finaliser spreads equal rows apart.
  let x = hashes[2 * row + 1]! + Math.imul(occurrences[row]!, 0x9e_37_79_b9);
  x = Math.imul(x ^ (x >>> 16), 0x85_eb_ca_6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2_b2_ae_35);
  return (x ^ (x >>> 16)) >>> 0;
}

const hex = (word: number): string => word.toString(16).padStart(8, '0');

/** The key of a row that has no id. */
export const hashKeyOf = ({ hashes, occurrences }: Identities, row: number): string =>
  `${hex(hashes[2 * row + 1]!)}${hex(hashes[2 * row]!)}-${occurrences[row]}`;
