import { randomUUID } from 'node:crypto';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { StorageSettings } from '@credence/contracts';
import { Client } from 'pg';

import { prepareFolders } from '../../apps/cli/src/platform/folders.ts';
import { Service } from '../../apps/cli/src/platform/service.ts';
import { prepareStorage } from '../../apps/cli/src/platform/storage.ts';

/** A throwaway PostgreSQL and MinIO, started as `credence up` starts its own. */
export async function startStorage(): Promise<AsyncDisposable & { settings: StorageSettings }> {
  await using stack = new AsyncDisposableStack();
  const folders = prepareFolders(
    stack.use(mkdtempDisposableSync(join(tmpdir(), 'credence-storage-'))).path,
  );
  const { specs, settings } = await prepareStorage(
    folders,
    { database: randomUUID(), objects: randomUUID() },
    {},
  );
  const never = new AbortController().signal;
  await Promise.all(specs.map((spec) => stack.use(new Service(spec, folders.logs)).start(never)));
  return Object.assign(stack.move(), { settings });
}

/** Settings for a new, empty database and bucket in the same servers. */
export async function emptyStorage(settings: StorageSettings): Promise<StorageSettings> {
  const name = `t${randomUUID().replaceAll('-', '')}`;
  await runSql(settings.CREDENCE_DATABASE_URL, `CREATE DATABASE ${name}`);
  const url = new URL(name, settings.CREDENCE_DATABASE_URL).href;
  return {
    ...settings,
    CREDENCE_DATABASE_URL: url,
    CREDENCE_S3_BUCKET: name,
    CREDENCE_UPLOAD_FOLDER: join(settings.CREDENCE_UPLOAD_FOLDER!, name),
  };
}

export async function runSql<Row extends object>(
  connectionString: string,
  sql: string,
): Promise<Row[]> {
  const client = new Client({ connectionString });
  await client.connect();
  return (await client.query<Row>(sql).finally(() => client.end())).rows;
}
