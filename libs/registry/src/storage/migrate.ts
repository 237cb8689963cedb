import { hash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

import { CredenceError } from '@credence/contracts';
import { Client } from 'pg';

/** The lock that `prisma migrate deploy` takes, so that either may be used. */
const LOCK = 72_707_369;

/** Applies the migrations that a database lacks, each whole or not at all, and records them as Prisma does. */
export async function migrate(connectionString: string, folder: URL): Promise<void> {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .toSorted();
  const client = new Client({ connectionString });
  await client.connect();
  // Ending the session frees the lock, and rolls back a migration that failed.
  await using _session = { [Symbol.asyncDispose]: () => client.end() };
  await client.query('SELECT pg_advisory_lock($1)', [LOCK]);
  await client.query(`
    CREATE TABLE IF NOT EXISTS _prisma_migrations (
      id VARCHAR(36) PRIMARY KEY, checksum VARCHAR(64) NOT NULL, finished_at TIMESTAMPTZ,
      migration_name VARCHAR(255) NOT NULL, logs TEXT, rolled_back_at TIMESTAMPTZ,
      started_at TIMESTAMPTZ NOT NULL DEFAULT now(), applied_steps_count INTEGER NOT NULL DEFAULT 0
    )
  `);
  const { rows } = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  const applied = rows.map(({ name }) => name);
  const unknown = applied.find((name) => !names.includes(name));
  if (unknown) {
    throw new CredenceError(
      'CONFLICT',
      `The database has the migration ${unknown}, which this release does not know. Upgrade Credence.`,
    );
  }

  for (const name of names.filter((each) => !applied.includes(each))) {
    const sql = readFileSync(new URL(`${name}/migration.sql`, folder), 'utf8');
    await client.query('BEGIN');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), hash('sha256', sql), name],
    );
    await client.query('COMMIT');
  }
}
