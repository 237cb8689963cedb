import { EventEmitter } from 'node:events';

import { fromPrisma, PgBoss, type Queue as BossQueue } from 'pg-boss';

import type { Run } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';

/** Each worker has a place for each, so that a short job never waits for a training. */
const QUEUES = { training: 'runs', short: 'short-runs' } as const;
export type Lane = keyof typeof QUEUES;
export const LANES = Object.keys(QUEUES) as Lane[];
export const laneOf = ({ kind }: Pick<Run, 'kind'>): Lane =>
  kind === 'TRAIN' || kind === 'TRIAL' ? 'training' : 'short';

const DELIVERIES = 'deliveries';
const EVALUATIONS = 'evaluations';
const CHANNEL = 'credence_run_changed';

/** A worker that is silent for this long is presumed dead. It is pg-boss's shortest. */
const SILENCE_SECONDS = 10;

export const silentSince = (): Date => new Date(Date.now() - SILENCE_SECONDS * 1000);

type QueueOptions = Omit<BossQueue, 'name'>;

const RUN_OPTIONS: QueueOptions = {
  notify: true,
  retryDelay: 1,
  heartbeatSeconds: SILENCE_SECONDS,
  // Heartbeats find dead workers, so the time limits need only be out of the way.
  expireInSeconds: 14 * 24 * 3600,
  retentionSeconds: 365 * 24 * 3600,
};

/** An option that is taken out of here keeps its last value in existing databases. */
const OPTIONS: Record<string, QueueOptions> = {
  [QUEUES.training]: RUN_OPTIONS,
  [QUEUES.short]: RUN_OPTIONS,
  // The waits double from 2 s to an hour, and add up to about 16 hours.
  [DELIVERIES]: {
    notify: true,
    retryLimit: 25,
    retryDelay: 2,
    retryBackoff: true,
    retryDelayMax: 3600,
    expireInSeconds: 60,
  },
  // What is not analysed in advance is when it is asked for.
  [EVALUATIONS]: { notify: true, retryLimit: 0 },
};

interface Payload {
  runId: string;
  ticket?: number;
}

/** Carries runs to the workers, news of runs to whoever watches them, webhooks' deliveries, and new evaluations to be analysed. */
export class Queue {
  /** Emits a run's id after a change to it commits, in any process. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  readonly #boss: PgBoss;
  #listener: { close(): Promise<void> } | undefined;

  private constructor(boss: PgBoss) {
    this.#boss = boss;
  }

  static async start(connectionString: string, report: (error: unknown) => void): Promise<Queue> {
    const boss = new PgBoss({
      connectionString,
      max: 3,
      schedule: false,
      useListenNotify: true,
      superviseIntervalSeconds: 3,
      monitorIntervalSeconds: 3,
    });
    boss.on('error', report);
    await boss.start();
    for (const [name, options] of Object.entries(OPTIONS)) {
      await boss.createQueue(name, options);
      // Creating leaves alone a queue that an earlier release made.
      await boss.updateQueue(name, options);
    }
    const queue = new Queue(boss);
    const emit = (runId: string): void => void queue.changes.emit(runId);
    queue.#listener = await boss.getDb().listen?.(CHANNEL, emit, () => {});
    return queue;
  }

  /** The job exists only if the transaction commits. */
  async enqueue(tx: Transaction, run: Run): Promise<void> {
    const payload: Payload = { runId: run.id, ticket: run.ticket };
    await this.#boss.send(QUEUES[laneOf(run)], payload, {
      db: fromPrisma(tx),
      // Workers with no GPU take nothing above 0, and the others take these first.
      priority: Number(run.needsGpu),
      // The run counts its own tries.
      retryLimit: 2 ** 30,
    });
  }

  async enqueueDelivery(tx: Transaction, id: string): Promise<void> {
    await this.#boss.send(DELIVERIES, { id }, { db: fromPrisma(tx) });
  }

  /** If `handle` throws, the delivery is offered again later. */
  async onDelivery(handle: (id: string) => Promise<void>): Promise<void> {
    const options = {
      localConcurrency: 4,
      pollingIntervalSeconds: 2,
      notifyPollingIntervalSeconds: 2,
    };
    await this.#boss.work<{ id: string }>(DELIVERIES, options, ([job]) => handle(job!.data.id));
  }

  async enqueueEvaluation(tx: Transaction, id: string): Promise<void> {
    await this.#boss.send(EVALUATIONS, { id }, { db: fromPrisma(tx) });
  }

  async onEvaluation(handle: (id: string) => Promise<void>): Promise<void> {
    await this.#boss.work<{ id: string }>(EVALUATIONS, ([job]) => handle(job!.data.id));
  }

  async announce(tx: Transaction, runId: string): Promise<void> {
    await tx.$executeRaw`SELECT pg_notify(${CHANNEL}, ${runId})`;
  }

  /** Takes one of a lane's runs at a time. If `handle` throws, the run is offered again. Returns how to stop. */
  async work(
    lane: Lane,
    hasGpu: boolean,
    handle: (runId: string, ticket: number) => Promise<void>,
  ): Promise<() => Promise<void>> {
    const options = {
      pollingIntervalSeconds: 1,
      notifyPollingIntervalSeconds: 1,
      heartbeatRefreshSeconds: 2,
      maxPriority: Number(hasGpu),
    };
    await this.#boss.work<Payload>(QUEUES[lane], options, ([job]) =>
      handle(job!.data.runId, job!.data.ticket ?? 0),
    );
    return () => this.#boss.offWork(QUEUES[lane], { wait: true });
  }

  async stop(): Promise<void> {
    await this.#listener?.close();
    await this.#boss.stop({ timeout: 5000 });
  }
}
