import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';

import type { Database } from '../storage/database.ts';

/** The newest are kept. An evaluation has two, of about 500 kB together. */
const MOST_KEPT = 1000;

/** Results that outlast a process, and that every replica finds. */
export class KeptAnalyses {
  readonly #db: Database;
  readonly #report: (error: unknown) => void;
  readonly #code: URL;
  #release: string | undefined;

  /** @param code A bundle, which names its parts by their hashes. Resamples from other code would not pair with its own. */
  constructor(db: Database, code: URL, report: (error: unknown) => void) {
    this.#db = db;
    this.#code = code;
    this.#report = report;
  }

  /** @param file The object that the result is made from, and goes with. */
  async read<Result>(task: string, file: string, work: () => Promise<Result>): Promise<Result> {
    this.#release ??= hash('sha256', readFileSync(this.#code));
    const key = hash('sha256', this.#release + task);
    const kept = await this.#db.keptAnalysis.findUnique({ where: { key } });
    if (kept) return deserialize(kept.result) as Result;
    const result = await work();
    await this.#keep(key, file, serialize(result)).catch(this.#report);
    return result;
  }

  async #keep(key: string, file: string, result: Uint8Array<ArrayBuffer>): Promise<void> {
    await this.#db.keptAnalysis.createMany({ data: { key, file, result }, skipDuplicates: true });
    await this.#db.$executeRaw`
      DELETE FROM "KeptAnalysis" WHERE key IN (SELECT key FROM "KeptAnalysis" ORDER BY "createdAt" DESC OFFSET ${MOST_KEPT})
    `;
  }
}
