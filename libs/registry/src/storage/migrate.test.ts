import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { expect, inject, test } from 'vitest';

import { scratchPath } from '../../../../test/support/files.ts';
import { emptyStorage, runSql } from '../../../../test/support/storage.ts';
import { migrate } from './migrate.ts';

function migrations(...scripts) {
  const folder = scratchPath();
  for (const [i, sql] of scripts.entries()) {
    mkdirSync(`${folder}/${i}`, { recursive: true });
    writeFileSync(`${folder}/${i}/migration.sql`, sql);
  }
  return pathToFileURL(`${folder}/`);
}

test('each migration is applied once and whole, and a newer database is refused', async () => {
  const url = (await emptyStorage(inject('storage'))).CREDENCE_DATABASE_URL;
  const first = 'CREATE TABLE t (n int); INSERT INTO t VALUES (1);';
  await Promise.all([1, 2, 3].map(() => migrate(url, migrations(first))));
  await expect(
    migrate(url, migrations(first, 'INSERT INTO t VALUES (2); nonsense;')),
  ).rejects.toThrow('syntax error');
  await migrate(url, migrations(first, 'INSERT INTO t VALUES (3);'));
  expect(await runSql(url, 'SELECT n FROM t ORDER BY n')).toEqual([{ n: 1 }, { n: 3 }]);
  await expect(migrate(url, migrations(first))).rejects.toThrow('Upgrade Credence');
});
