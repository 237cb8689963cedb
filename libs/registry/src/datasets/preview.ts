import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { CredenceError, type Preview } from '@credence/contracts';
import { performInChild } from '@credence/contracts/children';

import { authorize, type Caller } from '../access/caller.ts';
import { getUpload } from './uploads.ts';

const AT_ONCE = 4;
const PATIENCE_MS = 60_000;
let running = 0;

/** The first rows of an upload, which stays unused. A process here reads them, so that no one waits behind a training. */
export async function previewUpload(
  caller: Caller,
  project: string,
  id: string,
  sheet: string | null,
): Promise<Preview> {
  const upload = await getUpload(caller, authorize(caller, project, 'write'), id);
  if (running >= AT_ONCE)
    throw new CredenceError(
      'RATE_LIMITED',
      'Too many files are being previewed. Try again shortly.',
    );
  running++;
  using _done = { [Symbol.dispose]: () => running-- };
  await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-preview-'));
  await caller.registry.inbox.fetch(upload, join(folder.path, id));
  const { preview } = await performInChild(
    { kind: 'preview', file: id, sheet },
    {
      folder: folder.path,
      signal: AbortSignal.timeout(PATIENCE_MS),
      onProgress() {},
      onOutput() {},
    },
  );
  return preview;
}
