import type { CredenceError, Progress } from '@credence/contracts';

import { change, type Change } from '../audit/change.ts';
import type { Prisma, Run } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { pinObjects } from '../storage/references.ts';
import { UNFINISHED } from './runs.ts';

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

  private constructor(registry: Registry, run: Run) {
    this.registry = registry;
    this.run = run;
  }

  /** Undefined if the run has ended. */
  static claim(registry: Registry, id: string): Promise<Attempt | undefined> {
    return registry.db.$transaction(async (tx) => {
      const now = new Date();
      const [run] = await tx.run.updateManyAndReturn({
        where: { id, status: UNFINISHED },
        data: {
          status: 'RUNNING',
          attempt: { increment: 1 },
          stage: 'starting',
          progress: null,
          startedAt: now,
          heartbeatAt: now,
        },
      });
      if (!run) return undefined;
      await tx.epoch.deleteMany({ where: { runId: id } });
      await registry.queue.announce(tx, id);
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

  fail({ code, message }: CredenceError): Promise<void> {
    return this.#write({
      status: 'FAILED',
      errorCode: code,
      errorMessage: message,
      finishedAt: new Date(),
    });
  }

  /** Gives the run back after a fault. The queue then counts one try and offers it again. */
  release(): Promise<void> {
    return this.#write(WAITING);
  }

  /** Gives the run back as a new job, for a worker that is stopping through no fault of the run's. */
  requeue(): Promise<void> {
    return this.#write(WAITING, (tx) => this.registry.queue.enqueue(tx, this.run.id));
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
