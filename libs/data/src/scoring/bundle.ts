import { badInput, CredenceError, quote } from '@credence/contracts';

import { preprocessing, type Preprocessing } from '../preprocessing.ts';
import { openZip } from '../sources/archives.ts';

export const notABundle = (name: string, error: unknown): CredenceError =>
  badInput(
    `${quote(name)} is not a whole bundle that this release can read.${error instanceof CredenceError ? ` ${error.message}` : ''} "credence model download" saves one.`,
  );

/** A downloaded bundle has no registry to vouch for it, so its zip's checksums are tested. Gives the way that it reads rows. */
export async function checkBundle(path: string, name: string): Promise<Preprocessing> {
  try {
    using archive = await openZip(path);
    for (const member of archive.members) await member.extractTo('/dev/null');
    const fitted = await archive.members
      .find((member) => member.name === 'preprocessing.json')!
      .read();
    return preprocessing.parse(JSON.parse(fitted.toString()));
  } catch (error) {
    throw notABundle(name, error);
  }
}
