import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { datasetOptions, OUTPUT_FILES, SPLITS } from '@credence/contracts';
import { openDatabase } from '@credence/data';
import { ingest as ingestFile } from '@credence/data/ingest';
import { zipSync } from 'fflate';
import { expect, inject } from 'vitest';

import { readRows } from '../../libs/data/src/rows.ts';

const folder = mkdtempSync(join(inject('scratch'), 'files-'));

let made = 0;
export const scratchPath = () => join(folder, String(made++));

/** Ingests a file's content, as a worker would. */
export async function ingest(content: string | Uint8Array, options = {}, earlier = []) {
  const [file, target] = [scratchPath(), scratchPath()];
  writeFileSync(file, content);
  mkdirSync(target);
  const { profile, heldOut } = await ingestFile(
    { file, options: datasetOptions.parse(options), earlier },
    target,
  );
  const at = (name) => join(target, OUTPUT_FILES[name]);
  return {
    reference: 'table@1',
    profile,
    values: at('values'),
    index: at('index'),
    pixels: at('pixels'),
    heldOut: heldOut && {
      reference: 'held@1',
      profile: heldOut,
      values: at('heldOutValues'),
      index: at('heldOutIndex'),
    },
  };
}

/** Every row of a stored table with its key and split, split by split. */
export async function rowsOf(table) {
  using db = await openDatabase();
  const rows = [];
  for (const split of SPLITS) {
    const { keys, columns } = await readRows(db, table, [...table.profile.columns.keys()], [split]);
    rows.push(
      ...keys().map((key, row) => ({ key, split, cells: columns.map((column) => column[row]) })),
    );
  }
  return rows;
}

/** The stored values, in the file's order. */
export async function valuesOf(table) {
  using db = await openDatabase();
  return await db.query<any>('FROM read_parquet(?)', [table.values]);
}

export const zip = (files: Record<string, string | Uint8Array>) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))]),
    ),
  );

/** Matches the error of a refusal that says this. */
export const refusal = (message: string) => ({
  code: 'BAD_INPUT',
  message: expect.stringContaining(message),
});
