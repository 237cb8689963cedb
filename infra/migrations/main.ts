// Writes the migration from the last one's schema to today's: npm run migration -- NAME
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

import { startStorage } from '../../test/support/storage.ts';
import { diffSchemas } from './diff.ts';

const FOLDER = 'prisma/migrations';
const SCHEMA = 'prisma/schema.prisma';
/** The schema that the migrations add up to. */
const SNAPSHOT = `${FOLDER}/snapshot.prisma`;

const [name = ''] = process.argv.slice(2);
if (!/^[a-z0-9_]+$/.test(name))
  throw new Error('Name the migration in lower case: npm run migration -- add_aliases');

await using storage = await startStorage();
const sql = await diffSchemas(
  readFileSync(SNAPSHOT, 'utf8'),
  readFileSync(SCHEMA, 'utf8'),
  storage.settings.CREDENCE_DATABASE_URL,
);
if (sql) {
  const number = readdirSync(FOLDER).filter((entry) => /^\d/.test(entry)).length + 1;
  const folder = `${FOLDER}/${String(number).padStart(4, '0')}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
} else {
  console.log('The database needs no change.');
}
copyFileSync(SCHEMA, SNAPSHOT);
