import { createWriteStream } from 'node:fs';
import { mkdtempDisposable, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import type { StorageSettings } from '@credence/contracts';
import type { Client } from 'pg';
import { ZipFile } from 'yazl';

import { openInbox } from '../storage/inbox.ts';
import { ObjectStore } from '../storage/objects.ts';
import { BACKUP_LOCK, REFERENCES } from '../storage/references.ts';
import { DUMP, FORMAT, MANIFEST, type BackupManifest } from './format.ts';
import { connect, runTool } from './postgres.ts';

async function contentsOf(client: Client, objects: ObjectStore): Promise<BackupManifest> {
  const hashesIn = async (relation: string): Promise<string[]> =>
    (
      await client.query<{ sha256: string }>(
        `SELECT DISTINCT sha256 FROM ${relation} r WHERE sha256 IS NOT NULL`,
      )
    ).rows.map(({ sha256 }) => sha256);
  const hashes = new Set(await hashesIn(REFERENCES.text));
  // The results of scoring are kept only for a time.
  for (const sha256 of await hashesIn('"ReleasedObject"'))
    if ((await objects.sizeOf(sha256)) !== undefined) hashes.add(sha256);
  const { rows: uploads } = await client.query<BackupManifest['uploads'][number]>(`
    SELECT id, sha256 FROM "Upload" u
    WHERE NOT EXISTS (SELECT FROM "Run" r WHERE u.id IN (r."uploadId", r."attachmentId") AND r."finishedAt" IS NOT NULL)
  `);
  return { format: FORMAT, createdAt: new Date().toISOString(), objects: [...hashes], uploads };
}

/** Saves the stores as they are at one moment, while others go on using them. The file appears only once it is whole. */
export async function saveBackup(
  settings: StorageSettings,
  file: string,
  signal: AbortSignal,
): Promise<BackupManifest> {
  const objects = new ObjectStore(settings);
  const inbox = await openInbox(objects, settings);
  await using folder = await mkdtempDisposable(join(dirname(file), '.credence-'));
  const [dump, partial] = [join(folder.path, DUMP), join(folder.path, 'partial')];

  await using client = await connect(settings.CREDENCE_DATABASE_URL);
  await client.query(`SELECT pg_advisory_lock(${BACKUP_LOCK})`);
  await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
  const { rows } = await client.query<{ id: string }>('SELECT pg_export_snapshot() AS id');
  const manifest = await contentsOf(client, objects);
  const args = [
    '--format=custom',
    `--snapshot=${rows[0]!.id}`,
    `--file=${dump}`,
    '--exclude-table-data="KeptAnalysis"',
  ];
  await runTool('pg_dump', settings.CREDENCE_DATABASE_URL, args, signal);
  await client.query('COMMIT');

  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  const add = (name: string, read: () => Promise<AsyncIterable<Buffer>>): void =>
    zip.addReadStreamLazy(name, { compress: false }, (give) => {
      read().then((chunks) => give(null, Readable.from(chunks).on('error', fail)), fail);
    });
  zip.on('error', fail);
  zip.addBuffer(Buffer.from(JSON.stringify(manifest)), MANIFEST);
  zip.addFile(dump, DUMP, { compress: false });
  for (const sha256 of manifest.objects) add(`objects/${sha256}`, () => objects.read(sha256));
  for (const upload of manifest.uploads) add(`uploads/${upload.id}`, () => inbox.read(upload));
  zip.end();
  await pipeline(output, createWriteStream(partial, { mode: 0o600, flush: true }), { signal });
  await rename(partial, file);
  return manifest;
}
