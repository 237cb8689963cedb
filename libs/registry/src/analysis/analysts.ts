import { mkdtempDisposable } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { extname, join } from 'node:path';

import { CredenceError, type Manifest, type StoredTable } from '@credence/contracts';
import { LRUCache } from 'lru-cache';
import type { Piscina } from 'piscina';

import type { Database } from '../storage/database.ts';
import type { ObjectStore } from '../storage/objects.ts';
import type { Outcome, Tasks } from './analyst.ts';
import { KeptAnalyses } from './kept.ts';

/** Beside this file, both in the source and in the API's bundle. */
const ANALYST = new URL(`analyst${extname(import.meta.filename)}`, import.meta.url);
/** What a comparison needs of each version. */
export const KEPT_TASKS = ['draws', 'curves'] as const;
/** One for each of two versions. */
const READY = 2;
const THREADS = Math.max(READY, Math.min(4, availableParallelism()));
const MOST_WAITING = 200;
const IDLE_MS = 120_000;

/** Stored objects, which a task finds under their hashes. */
export interface Reading {
  objects: string[];
}

/** An evaluation's file, and what is needed to read it. */
export interface Source
  extends Reading, Pick<Manifest, 'task' | 'classes' | 'errorScore' | 'oodScore'> {
  file: string;
}

export const sourceOf = (
  { task, classes, errorScore, oodScore }: Manifest,
  { sha256 }: { sha256: string },
): Source => ({ objects: [sha256], file: sha256, task, classes, errorScore, oodScore });

export interface TableSource extends Reading {
  table: StoredTable;
}

export const tableSourceOf = (table: StoredTable): TableSource => ({
  objects: [table.values, table.index],
  table: {
    ...table,
    profile: {
      ...table.profile,
      sampleRows: [],
      images: table.profile.images && { ...table.profile.images, thumbnails: [] },
    },
  },
});

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[1];
type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Threads that read stored rows and do sums on them, so that no request waits for another's. */
export class Analysts implements AsyncDisposable {
  readonly #objects: ObjectStore;
  readonly #kept: KeptAnalyses;
  /** An input names its files by hash, so a result never goes stale. */
  readonly #results = new LRUCache<string, Promise<unknown>>({ max: 200 });
  #pool: Promise<Piscina> | undefined;
  #waiting = 0;

  constructor(db: Database, objects: ObjectStore, report: (error: unknown) => void) {
    this.#objects = objects;
    this.#kept = new KeptAnalyses(db, ANALYST, report);
  }

  /** Loads the threads, which the first task would otherwise wait for. */
  start(): Promise<Piscina> {
    const options = {
      filename: ANALYST.href,
      minThreads: READY,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS,
    };
    return (this.#pool ??= import('piscina').then(({ Piscina }) => new Piscina(options)));
  }

  run<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Result<Name>> {
    const key = JSON.stringify([name, input]);
    if (!this.#results.has(key)) {
      const work = (): Promise<unknown> => this.runAfresh(name, input);
      const isKept = KEPT_TASKS.some((each) => each === name);
      const result = isKept ? this.#kept.read(key, input.objects[0]!, work) : work();
      this.#results.set(key, result);
      result.catch(() => this.#results.delete(key));
    }
    return this.#results.get(key) as Promise<Result<Name>>;
  }

  async runAfresh<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Result<Name>> {
    if (this.#waiting >= MOST_WAITING)
      throw new CredenceError('RATE_LIMITED', 'Too many analyses are waiting. Try again shortly.');
    this.#waiting++;
    using _done = { [Symbol.dispose]: () => this.#waiting-- };
    const pool = this.start();
    await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-analysis-'));
    for (const sha256 of new Set(input.objects))
      await this.#objects.fetchFile(sha256, join(folder.path, sha256));
    const outcome = (await (await pool).run({ name, input, folder: folder.path })) as Outcome;
    if ('refusal' in outcome) throw new CredenceError(outcome.code, outcome.refusal);
    return outcome.result as Result<Name>;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}
