import { createWriteStream } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';

import { badInput, conflict, messageOf, quote, type StorageSettings } from '@credence/contracts';
import { openPromise, type Entry } from 'yauzl';

import { openInbox } from '../storage/inbox.ts';
import { contentKey, ObjectStore } from '../storage/objects.ts';
import { backupManifest, DUMP, FORMAT, MANIFEST, type BackupManifest } from './format.ts';
import { connect, runTool } from './postgres.ts';

interface Archive extends Disposable {
  /** The chunks end in a failure if they are not those that were saved. */
  read(name: string): [chunks: AsyncIterable<Buffer>, bytes: number];
}

const damaged = (file: string, why: string): Error =>
  badInput(`${quote(file)} is not a whole backup: ${why}`);

async function openArchive(file: string): Promise<Archive> {
  const refuse = (error: unknown): never => {
    throw damaged(file, messageOf(error));
  };
  const zip = await openPromise(file, { autoClose: false }).catch(refuse);
  const entries = await Array.fromAsync(zip.eachEntry()).catch(refuse);
  const named = new Map(entries.map((entry) => [entry.fileName, entry]));

  async function* chunksOf(entry: Entry): AsyncGenerator<Buffer> {
    let [sum, held]: [number, Buffer?] = [0];
    for await (const chunk of await zip.openReadStreamPromise(entry).catch(refuse)) {
      // The last is held back, so that a store never has the whole of a damaged object.
      if (held) yield held;
      sum = crc32((held = chunk as Buffer), sum);
    }
    if (sum !== entry.crc32) throw damaged(file, `${entry.fileName} is damaged.`);
    if (held) yield held;
  }
  return {
    read(name) {
      const entry = named.get(name);
      if (!entry) throw damaged(file, `it lacks ${name}.`);
      return [chunksOf(entry), entry.uncompressedSize];
    },
    [Symbol.dispose]: () => zip.close(),
  };
}

async function readManifest(archive: Archive, file: string): Promise<BackupManifest> {
  const changed = damaged(file, `${MANIFEST} is not as it was saved.`);
  const written = await json(archive.read(MANIFEST)[0]).catch((error: unknown) => {
    throw error instanceof SyntaxError ? changed : error;
  });
  const { format = FORMAT } = Object(written) as Partial<BackupManifest>;
  if (format > FORMAT)
    throw badInput(
      `${quote(file)} has format ${format}, which this release does not know. Upgrade Credence.`,
    );
  const { data } = backupManifest.safeParse(written);
  if (!data) throw changed;
  return data;
}

/** Fills empty stores. The database comes last and in one transaction, so after a failure it can be tried again. */
export async function restoreBackup(
  settings: StorageSettings,
  file: string,
  signal: AbortSignal,
): Promise<BackupManifest> {
  using archive = await openArchive(file);
  const manifest = await readManifest(archive, file);

  await using client = await connect(settings.CREDENCE_DATABASE_URL);
  const { rowCount } = await client.query(
    `SELECT FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`,
  );
  if (rowCount)
    throw conflict(
      'This home or database has been used, and a backup never replaces what is there. Set CREDENCE_HOME to a new folder, or name an empty database.',
    );

  const objects = new ObjectStore(settings);
  await objects.ensureBucket();
  const inbox = await openInbox(objects, settings);
  for (const sha256 of manifest.objects) {
    signal.throwIfAborted();
    await objects.put(contentKey(sha256), ...archive.read(`objects/${sha256}`));
  }
  for (const { id } of manifest.uploads) {
    await inbox.remove(id);
    await inbox.receive(id, ...archive.read(`uploads/${id}`));
  }
  await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-restore-'));
  const dump = join(folder.path, DUMP);
  await pipeline(archive.read(DUMP)[0], createWriteStream(dump));
  await runTool(
    'pg_restore',
    settings.CREDENCE_DATABASE_URL,
    ['--single-transaction', dump],
    signal,
  );
  return manifest;
}
