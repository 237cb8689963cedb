import { LRUCache } from 'lru-cache';
import { Pool } from 'pg';

/** Frees what is no longer asked for. No result's truth depends on it. */
const KEPT_MS = 10_000;

/**
 * Keeps what was read for as long as nothing at all is committed. Two equal PostgreSQL snapshots see the same
 * rows, so one tiny query stands in for many, and a result is never older than the call that asked for it.
 */
export class WhileUnchanged implements AsyncDisposable {
  readonly #pool: Pool;
  readonly #kept = new LRUCache<string, { snapshot: string; value: Promise<unknown> }>({
    max: 1000,
    ttl: KEPT_MS,
  });
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<string> | undefined;

  constructor(connectionString: string, report: (error: unknown) => void) {
    this.#pool = new Pool({ connectionString, max: 1, idleTimeoutMillis: 0 }).on('error', report);
  }

  async read<T>(key: string, load: () => Promise<T>): Promise<T> {
    const snapshot = await this.#snapshot();
    const kept = this.#kept.get(key);
    if (kept?.snapshot === snapshot) return kept.value as Promise<T>;
    const value = load();
    this.#kept.set(key, { snapshot, value });
    value.catch(() => this.#kept.delete(key));
    return value;
  }

  /** Callers share a query, but never one that began before they asked. */
  #snapshot(): Promise<string> {
    return (this.#next ??= this.#running.then(async () => {
      this.#next = undefined;
      const query = this.#pool.query<{ now: string }>({
        name: 'snapshot',
        text: 'SELECT pg_current_snapshot() AS now',
      });
      this.#running = query.catch(() => {});
      return (await query).rows[0]!.now;
    }));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#pool.end();
  }
}
