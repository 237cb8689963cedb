import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

import { EvaluatedDocument, ScoredDocument } from '@credence/client';

import { openModel } from '../../apps/cli/src/models/files.ts';
import { openForUpload } from '../../apps/cli/src/upload.ts';
import type { Credence, Evaluation, Scoring } from '../../libs/client/src/credence.ts';

export const SEEDS = [0, 1, 2];

type Training = Omit<Parameters<Credence['train']>[0], 'model'>;
type DatasetOptions = Omit<Parameters<Credence['addDataset']>[1], 'name'>;

/** Has a server do each piece of work once. A journal of run ids lets a later call go on where this one stopped. */
export class Lab {
  readonly credence: Credence;
  readonly #path: string;
  readonly #journal: Record<string, string>;
  readonly #begun = new Map<string, Promise<string>>();

  constructor(credence: Credence, journal: string) {
    this.credence = credence;
    this.#path = journal;
    this.#journal = existsSync(journal) ? JSON.parse(readFileSync(journal, 'utf8')) : {};
  }

  async add(name: string, source: string | Blob, options: DatasetOptions = {}): Promise<void> {
    await this.#once(['add', name, options], async () =>
      this.credence.addDataset(source instanceof Blob ? source : await openForUpload(source), {
        ...options,
        name,
      }),
    );
  }

  train(request: Training): Promise<Evaluation> {
    return this.#measured(['train', request], () =>
      this.credence.train({ ...request, model: request.dataset }),
    );
  }

  /** Once for each seed, each on its own base if there are any. */
  trainSeeds(request: Training, bases: Evaluation[] = []): Promise<Evaluation[]> {
    return Promise.all(
      SEEDS.map((seed) => this.train({ ...request, seed, base: bases[seed]?.version.reference })),
    );
  }

  importModel(path: string, dataset: string): Promise<Evaluation> {
    return this.#measured(['import', dataset], async () =>
      this.credence.importModel(await openModel(path), { model: dataset, dataset }),
    );
  }

  /** On every row. */
  evaluate({ version: { reference: version } }: Evaluation, dataset: string): Promise<Evaluation> {
    return this.#measured(['evaluate', version, dataset], () =>
      this.credence.evaluate({ version, dataset, split: 'all' }),
    );
  }

  async scoreByMonth(
    { version: { reference } }: Evaluation,
    path: string,
    time: string,
  ): Promise<Scoring> {
    const id = await this.#once(['score', reference], async () =>
      this.credence.scoreFile(reference, await openForUpload(path), { time, period: 'month' }),
    );
    return (await this.credence.client.request(ScoredDocument, { id })).run.scoring!;
  }

  async #measured(work: unknown[], submit: () => Promise<{ id: string }>): Promise<Evaluation> {
    const id = await this.#once(work, submit);
    return (await this.credence.client.request(EvaluatedDocument, { id })).run.evaluation!;
  }

  #once(work: unknown[], submit: () => Promise<{ id: string }>): Promise<string> {
    return this.#begun.getOrInsertComputed(JSON.stringify(work), async (key) => {
      const id = this.#journal[key] ?? (await submit()).id;
      this.#note(key, id);
      await this.credence.client.waitForRun(id).catch((error: Error & { code?: string }) => {
        // A run that failed is submitted afresh next time. One that was only lost sight of goes on.
        if (error.code !== 'UNREACHABLE') this.#note(key, undefined);
        throw new Error(`${key}: ${error.message}`);
      });
      console.error(`${new Date().toLocaleTimeString('en-GB')} ${key}`);
      return id;
    });
  }

  #note(key: string, id: string | undefined): void {
    Object.assign(this.#journal, { [key]: id });
    writeFileSync(`${this.#path}.part`, JSON.stringify(this.#journal));
    renameSync(`${this.#path}.part`, this.#path);
  }
}
