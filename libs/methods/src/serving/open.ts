import { readFile } from 'node:fs/promises';

import { notABundle } from '@credence/data/scoring';

import { unpackBundle, type Bundle } from '../bundle.ts';

/** For a file that a user named, which may be anything, or from a later release. */
export const readBundle = (path: string, name: string): Promise<Bundle> =>
  readFile(path)
    .then(unpackBundle)
    .catch((error: unknown) => Promise.reject(notABundle(name, error)));
