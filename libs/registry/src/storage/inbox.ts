import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rm, symlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';

import type { StorageSettings } from '@credence/contracts';
import { z } from 'zod';

import type { Upload } from '../generated/client.ts';
import { hashed, writeDurably } from './files.ts';
import { contentKey, type ObjectStore, type Staged } from './objects.ts';

const keyOf = (id: string): string => `uploads/${id}`;

/** Where uploads wait for their runs: in the object store, which every worker can reach. */
export class Inbox {
  protected readonly objects: ObjectStore;

  constructor(objects: ObjectStore) {
    this.objects = objects;
  }

  /** Returns the hash of the bytes, once they would survive a crash. */
  async receive(id: string, source: AsyncIterable<Buffer>, bytes: number): Promise<string> {
    const hash = createHash('sha256');
    await this.write(id, hashed(source, hash), bytes);
    return hash.digest('hex');
  }

  protected write(id: string, chunks: AsyncIterable<Buffer>, bytes: number): Promise<void> {
    return this.objects.put(keyOf(id), chunks, bytes);
  }

  read({ id, sha256 }: Pick<Upload, 'id' | 'sha256'>): Promise<AsyncIterable<Buffer>> {
    return this.objects.read(sha256, keyOf(id));
  }

  /** Makes an upload readable at `path`. */
  fetch({ id, sha256 }: Upload, path: string): Promise<void> {
    return this.objects.fetchFile(sha256, path, keyOf(id));
  }

  /** Prepares to store an upload that has been fetched under its hash. */
  stage({ id, sha256, bytes }: Upload): Staged {
    return {
      commit: () =>
        this.objects.copy(keyOf(id), contentKey(sha256)).then(() => ({ sha256, bytes })),
      async [Symbol.asyncDispose]() {},
    };
  }

  /** The uploads last written before `time`, if a crash can leave half of one here. */
  olderThan(_time: Date): Promise<string[]> {
    return Promise.resolve([]);
  }

  remove(id: string): Promise<void> {
    return this.objects.remove(keyOf(id));
  }
}

/** In a folder that the API and all workers share, which spares an upload two of its three copies. */
class FolderInbox extends Inbox {
  readonly #folder: string;

  private constructor(objects: ObjectStore, folder: string) {
    super(objects);
    this.#folder = folder;
  }

  static async open(objects: ObjectStore, folder: string): Promise<FolderInbox> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new FolderInbox(objects, resolve(folder));
  }

  protected override async write(id: string, chunks: AsyncIterable<Buffer>): Promise<void> {
    await writeDurably(join(this.#folder, id), chunks);
  }

  override async read(upload: Pick<Upload, 'id' | 'sha256'>): Promise<AsyncIterable<Buffer>> {
    const file = this.#fileOf(upload);
    return file ? createReadStream(file) : await super.read(upload);
  }

  override fetch(upload: Upload, path: string): Promise<void> {
    const file = this.#fileOf(upload);
    return file ? symlink(file, path) : super.fetch(upload, path);
  }

  override stage(upload: Upload): Staged {
    const file = this.#fileOf(upload);
    return file ? this.objects.stageFile(file, upload.sha256) : super.stage(upload);
  }

  /** An upload that arrived before the folder was in use is in the object store. */
  #fileOf({ id }: Pick<Upload, 'id'>): string | undefined {
    const file = join(this.#folder, id);
    return existsSync(file) ? file : undefined;
  }

  override async olderThan(time: Date): Promise<string[]> {
    const isOld = (id: string): boolean =>
      (statSync(join(this.#folder, id), { throwIfNoEntry: false })?.mtime ?? time) < time;
    return (await readdir(this.#folder)).filter(
      (name) => z.uuid().safeParse(name).success && isOld(name),
    );
  }

  override async remove(id: string): Promise<void> {
    await Promise.all([rm(join(this.#folder, id), { force: true }), super.remove(id)]);
  }
}

export const openInbox = async (
  objects: ObjectStore,
  { CREDENCE_UPLOAD_FOLDER: folder }: StorageSettings,
): Promise<Inbox> => (folder ? await FolderInbox.open(objects, folder) : new Inbox(objects));
