import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import {
  CredenceError,
  errorOf,
  type Answered,
  type Questions,
  type Reply,
} from '@credence/contracts';
import { endOf, onOutputOf, startChild } from '@credence/contracts/children';
import type { Registry } from '@credence/registry';

/** A process that takes longer over one batch is taken to be stuck. */
const PATIENCE_MS = 100_000;

interface Running {
  child: ChildProcess;
  folder: string;
}

/** An inference process, which starts when it is first needed, and again after a crash. It takes one batch at a time. */
export class InferenceProcess implements Disposable {
  readonly #registry: Registry;
  readonly #smallWork: boolean;
  #running: Running | undefined;
  #waiting: PromiseWithResolvers<Reply> | undefined;

  constructor(registry: Registry, smallWork: boolean) {
    this.#smallWork = smallWork;
    this.#registry = registry;
  }

  async answer(batch: Questions): Promise<Answered> {
    const running = (this.#running ??= this.#start());
    let reply = await this.#send(running, batch);
    if (reply === 'cold') {
      const bundle = join(running.folder, batch.sha256);
      using _removal = { [Symbol.dispose]: () => rmSync(bundle, { force: true }) };
      await this.#registry.objects.fetchFile(batch.sha256, bundle);
      reply = (await this.#send(running, { ...batch, bundle })) as Exclude<Reply, 'cold'>;
    }
    if ('results' in reply) return reply;
    throw errorOf(reply);
  }

  async #send({ child }: Running, batch: Questions): Promise<Reply> {
    if (child !== this.#running?.child) throw lost(child);
    this.#waiting = Promise.withResolvers();
    using _patience = setTimeout(() => child.kill('SIGTERM'), PATIENCE_MS);
    // A failure to send means that the process has ended, which is reported next.
    child.send(batch, () => {});
    return await this.#waiting.promise;
  }

  #start(): Running {
    const folder = mkdtempSync(join(tmpdir(), 'credence-inference-'));
    const child = startChild('inference', folder, { smallWork: this.#smallWork })
      .on('message', (reply) => this.#waiting!.resolve(reply as Reply))
      .on('error', this.#registry.report)
      .on('close', () => {
        this.#running = undefined;
        this.#waiting?.reject(lost(child));
        rmSync(folder, { recursive: true, force: true });
      });
    onOutputOf(child, (text) => console.error(text.trim()));
    return { child, folder };
  }

  [Symbol.dispose](): void {
    this.#running?.child.kill('SIGKILL');
  }
}

const lost = (child: ChildProcess): Error =>
  new CredenceError(
    'INTERNAL',
    `The inference process ${endOf(child)}. The next request starts another.`,
  );
