import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { notFound, quote } from '@credence/contracts';

import { authorizeFound, type Caller } from '../access/caller.ts';
import { tableSourceOf } from '../analysis/analysts.ts';
import { checkPageSize } from '../paging.ts';
import type { Registry } from '../registry.ts';
import { storedTableById } from './versions.ts';

/** For a version that the caller has already been given. Null for an id that it lacks. */
export async function cellsOfRows(
  { db, analysts }: Registry,
  id: string,
  ids: string[],
): Promise<((string | null)[] | null)[]> {
  checkPageSize(ids.length);
  return analysts.run('cells', { ...tableSourceOf(await storedTableById(db, id)), ids });
}

/** Streams a version's rows with their ids and splits, for a model that is trained elsewhere. */
export async function readDatasetFile(
  caller: Caller,
  id: string,
  file: string,
): Promise<AsyncIterable<Buffer>> {
  const { db, analysts } = caller.registry;
  const dataset = await db.dataset.findFirst({ where: { versions: { some: { id } } } });
  authorizeFound(caller, dataset, `dataset version ${quote(id)}`, 'read');
  const format = (['csv', 'parquet'] as const).find((each) => file === `rows.${each}`);
  if (!format) throw notFound(`That dataset version has no file ${quote(file)}.`);
  await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-export-'));
  const target = join(folder.path, file);
  await analysts.runAfresh('exportRows', {
    ...tableSourceOf(await storedTableById(db, id)),
    format,
    target,
  });
  // Once open, the file outlives its folder.
  const stream = createReadStream(target);
  await once(stream, 'open');
  return stream;
}
