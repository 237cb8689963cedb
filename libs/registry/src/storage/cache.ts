import { randomUUID } from 'node:crypto';
import { chmodSync, linkSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { LRUCache } from 'lru-cache';

import type { ObjectStore } from './objects.ts';

/** Keeps the objects that were used last in a folder. A job gets a hard link, so eviction cannot harm it. */
export class ObjectCache {
  readonly #objects: ObjectStore;
  readonly #folder: string;
  readonly #mostBytes: number;
  readonly #files: LRUCache<string, string>;

  constructor(objects: ObjectStore, folder: string, mostBytes: number) {
    this.#objects = objects;
    this.#folder = folder;
    this.#mostBytes = mostBytes;
    this.#files = new LRUCache({
      maxSize: Math.max(1, Math.floor(mostBytes)),
      dispose: (file) => rmSync(file, { force: true }),
    });
  }

  /** @param path On the folder's file system. */
  async fetchFile(sha256: string, path: string): Promise<void> {
    const kept = this.#files.get(sha256);
    if (kept) return linkSync(kept, path);
    await this.#objects.fetchFile(sha256, path);
    const { size } = statSync(path);
    if (size === 0 || size > this.#mostBytes) return;
    const file = join(this.#folder, randomUUID());
    chmodSync(path, 0o400);
    linkSync(path, file);
    this.#files.set(sha256, file, { size });
  }

  /** For when the disk is full. */
  clear(): void {
    this.#files.clear();
  }
}
