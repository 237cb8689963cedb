import { readSettings, storageSettings, type StorageSettings } from '@credence/contracts';

import { ensureSecrets, findRunning, home } from '../home.ts';
import { claimHome } from './claim.ts';
import { prepareFolders } from './folders.ts';
import { Service } from './service.ts';
import { prepareStorage } from './storage.ts';

export const namesStores = (): boolean =>
  Boolean(process.env.CREDENCE_DATABASE_URL && process.env.CREDENCE_S3_URL);

/** The stores that the environment names, or else those of the platform that runs in the home. */
export const findStores = (): StorageSettings | undefined =>
  namesStores() ? readSettings(storageSettings, process.env) : findRunning()?.storage;

/** The same, but a home that is at rest has its stores started until this is disposed of. */
export async function openStores(
  stopping: AbortSignal,
): Promise<AsyncDisposable & { settings: StorageSettings }> {
  await using stack = new AsyncDisposableStack();
  const found = findStores();
  if (found) return Object.assign(stack.move(), { settings: found });
  stack.use(await claimHome());
  const folders = prepareFolders(home);
  const { specs, settings } = await prepareStorage(folders, ensureSecrets(), process.env);
  await Promise.all(
    specs.map((spec) => stack.use(new Service(spec, folders.logs)).start(stopping)),
  );
  return Object.assign(stack.move(), { settings });
}
