import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { migrate } from '@credence/registry';

import { emptyStorage, runSql, startStorage } from '../../test/support/storage.ts';
import { diffSchemas } from '../migrations/diff.ts';

const CATALOGUE = `
  SELECT line FROM (
    SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default, datetime_precision)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid)) FROM pg_constraint WHERE contype = 'f'
    UNION SELECT concat_ws(' ', enumtypid::regtype, enumlabel) FROM pg_enum
  ) AS catalogue(line) WHERE line NOT LIKE '%_prisma_migrations%'
`;

/** Builds one database from the migrations and one from schema.prisma, and lists how they differ. */
export async function checkMigrations(): Promise<string[]> {
  const schema = readFileSync('prisma/schema.prisma', 'utf8');
  if (schema !== readFileSync('prisma/migrations/snapshot.prisma', 'utf8')) {
    return [
      'prisma/schema.prisma has changed since the last migration. Run: npm run migration -- NAME',
    ];
  }
  await using storage = await startStorage();
  const migrated = storage.settings.CREDENCE_DATABASE_URL;
  const direct = (await emptyStorage(storage.settings)).CREDENCE_DATABASE_URL;
  await migrate(migrated, pathToFileURL('prisma/migrations/'));
  await runSql(
    direct,
    (await diffSchemas('datasource db {\nprovider = "postgresql"\n}', schema, direct))!,
  );

  const describe = async (url: string): Promise<Set<string>> =>
    new Set((await runSql<{ line: string }>(url, CATALOGUE)).map(({ line }) => line));
  const differences = (await describe(migrated)).symmetricDifference(await describe(direct));
  return [...differences].map((line) => `The migrations and the schema disagree on: ${line}`);
}
