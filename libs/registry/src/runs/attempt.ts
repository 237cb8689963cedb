import { CredenceError, type Progress } from '@credence/contracts';

import { change, type Change } from '../audit/change.ts';
import type { Prisma, Run } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { pinObjects } from '../storage/references.ts';
import { UNFINISHED } from './runs.ts';

/** How often a run may begin without getting any further. */
const MOST_TRIES = 3;

/** The run was cancelled, or given to another worker. */
export class AttemptSuperseded extends Error {}

type Made = Pick<
  Prisma.RunUncheckedUpdateManyInput,
  'datasetVersionId' | 'modelVersionId' | 'validationValue'
>;

/** One worker's hold on a run. Every write checks the hold, so a run yields at most one result. */
export class Attempt {
  readonly registry: Registry;
  readonly run: Run;
  /** The end of what the job's process has printed. */
  log = '';
  #tries: number;

  private constructor(registry: Registry, run: Run) {
    this.registry = registry;
    this.run = run;
    this.#tries = run.tries;
  }

  /** Undefined if the run has ended, or has a newer job. One that has used up its tries ends here. */
  static claim(registry: Registry, id: string, ticket = 0): Promise<Attempt | undefined> {
    return registry.db.$transaction(async (tx) => {
      const where = { id, ticket, status: UNFINISHED };
      const lost = new CredenceError(
        'WORKER_LOST',
        `The run lost its worker ${MOST_TRIES} times. See the workers' logs.`,
      );
      await tx.run.updateMany({
        where: { ...where, tries: { gte: MOST_TRIES } },
        data: failed(lost),
      });
      await registry.queue.announce(tx, id);
      const now = new Date();
      const [run] = await tx.run.updateManyAndReturn({
        where,
        data: {
          status: 'RUNNING',
          attempt: { increment: 1 },
          tries: { increment: 1 },
          stage: 'starting',
          progress: null,
          startedAt: now,
          heartbeatAt: now,
        },
      });
      if (!run) return undefined;
      return new Attempt(registry, run);
    });
  }

  /** Shows that the worker is alive, and records what has happened since the last beat. */
  beat(reports: Progress[]): Promise<void> {
    const latest = reports.at(-1);
    const data = {
      heartbeatAt: new Date(),
      ...(latest && { stage: latest.stage, progress: latest.fraction ?? null }),
      ...reports.findLast(({ environment }) => environment)?.environment,
    };
    const epochs = reports.flatMap(({ epoch }) => (epoch ? { ...epoch, runId: this.run.id } : []));
    return this.#write(data, async (tx) => {
      // A job that falls back on the CPU reports its epochs again.
      if (reports.some(({ environment }) => environment))
        await tx.epoch.deleteMany({ where: { runId: this.run.id } });
      await tx.epoch.createMany({ data: epochs, skipDuplicates: true });
    });
  }

  /**
   * Ends the run in the same transaction in which `register` records what it made.
   * @param objects The hashes that it will refer to.
   */
  succeed(
    register: (it: Change) => Promise<Made>,
    objects: (string | null | undefined)[] = [],
  ): Promise<void> {
    const { id, projectId, createdById: userId } = this.run;
    const data = { status: 'SUCCEEDED', stage: null, progress: 1, finishedAt: new Date() } as const;
    return change(this.registry, { projectId, userId }, (it) =>
      this.#writeIn(it.tx, data, async (tx) => {
        await pinObjects(tx);
        const sizes = objects.flatMap((sha256) =>
          sha256 ? [this.registry.objects.sizeOf(sha256)] : [],
        );
        if ((await Promise.all(sizes)).includes(undefined))
          throw new Error('An output was reclaimed as it was stored.');
        await tx.run.updateMany({ where: { id }, data: await register(it) });
      }),
    );
  }

  get isLastTry(): boolean {
    return this.#tries >= MOST_TRIES;
  }

  /** A run that has saved a checkpoint gets all of its tries again. */
  async advance(): Promise<void> {
    await this.#write({ tries: 0 });
    this.#tries = 0;
  }

  fail(error: CredenceError): Promise<void> {
    return this.#write(failed(error));
  }

  /** Gives the run back after a fault, for the queue to offer again. */
  release(): Promise<void> {
    return this.#write(WAITING);
  }

  /** Gives the run back as a new job, when the fault was none of its own. */
  requeue(): Promise<void> {
    const ticket = this.run.ticket + 1;
    return this.#write({ ...WAITING, ticket, tries: Math.max(0, this.#tries - 1) }, (tx) =>
      this.registry.queue.enqueue(tx, { ...this.run, ticket }),
    );
  }

  #write(
    data: Prisma.RunUpdateManyMutationInput,
    also?: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    return this.registry.db.$transaction((tx) => this.#writeIn(tx, data, also));
  }

  async #writeIn(
    tx: Transaction,
    data: Prisma.RunUpdateManyMutationInput,
    also?: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const { id, attempt } = this.run;
    const held = await tx.run.updateMany({
      where: { id, attempt, status: 'RUNNING' },
      data: { ...data, log: this.log },
    });
    if (held.count === 0) throw new AttemptSuperseded();
    await also?.(tx);
    await this.registry.queue.announce(tx, id);
  }
}

export const WAITING = { status: 'QUEUED', stage: null, progress: null } as const;

const failed = ({ code, message }: CredenceError): Prisma.RunUpdateManyMutationInput => ({
  status: 'FAILED',
  errorCode: code,
  errorMessage: message,
  finishedAt: new Date(),
});
