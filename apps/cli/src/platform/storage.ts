import { join } from 'node:path';

import { readSettings, storageSettings, type StorageSettings } from '@credence/contracts';
import getPort from 'get-port';

import type { Secrets } from '../home.ts';
import type { Folders } from './folders.ts';
import { minioSettings, prepareMinio } from './minio.ts';
import { postgresUrl, preparePostgres } from './postgres.ts';
import type { ServiceSpec } from './service.ts';

/** The embedded PostgreSQL and MinIO, except where `env` names one of the user's own. */
export async function prepareStorage(
  folders: Folders,
  secrets: Pick<Secrets, 'database' | 'objects'>,
  env: NodeJS.ProcessEnv,
): Promise<{ specs: ServiceSpec[]; settings: StorageSettings }> {
  const given = { ...env };
  const specs: ServiceSpec[] = [];
  if (!given.CREDENCE_DATABASE_URL) {
    const port = await getPort({ host: '127.0.0.1' });
    specs.push(await preparePostgres(folders, port, secrets.database));
    given.CREDENCE_DATABASE_URL = postgresUrl(port, secrets.database);
  }
  if (!given.CREDENCE_S3_URL) {
    const port = await getPort({ host: '127.0.0.1' });
    specs.push(prepareMinio(folders, port, secrets.objects));
    Object.assign(given, minioSettings(port, secrets.objects));
    // No other machine can reach this store, so every worker can read the home.
    given.CREDENCE_UPLOAD_FOLDER ??= join(folders.home, 'uploads');
  }
  return { specs, settings: readSettings(storageSettings, given) };
}
