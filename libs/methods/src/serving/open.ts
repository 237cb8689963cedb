import { readFile } from 'node:fs/promises';

import { badInput, CredenceError, quote } from '@credence/contracts';
import { openZip } from '@credence/data/archives';

import { unpackBundle, type Bundle } from '../bundle.ts';

/** A downloaded bundle has no registry to vouch for it, so the checksums of its zip are tested. */
export async function openBundle(path: string, name: string): Promise<Bundle> {
  try {
    using archive = await openZip(path);
    for (const member of archive.members) await member.extractTo('/dev/null');
    return unpackBundle(await readFile(path));
  } catch (error) {
    const cause = error instanceof CredenceError ? ` ${error.message}` : '';
    throw badInput(
      `${quote(name)} is not a whole bundle that this release can read.${cause} "credence model download" saves one.`,
    );
  }
}
