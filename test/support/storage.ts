import { randomUUID } from 'node:crypto';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { StorageSettings } from '@credence/contracts';

import { prepareFolders } from '../../apps/cli/src/platform/folders.ts';
import { Service } from '../../apps/cli/src/platform/service.ts';
import { prepareStorage } from '../../apps/cli/src/platform/storage.ts';

/** A throwaway PostgreSQL and MinIO, started as `credence up` starts its own. */
export async function startStorage(): Promise<AsyncDisposable & { settings: StorageSettings }> {
  await using stack = new AsyncDisposableStack();
  const folders = prepareFolders(stack.use(mkdtempDisposableSync(join(tmpdir(), 'credence-storage-'))).path);
  const { specs, settings } = await prepareStorage(folders, { database: randomUUID(), objects: randomUUID() }, {});
  const never = new AbortController().signal;
  await Promise.all(specs.map((spec) => stack.use(new Service(spec, folders.logs)).start(never)));
  return Object.assign(stack.move(), { settings });
}
