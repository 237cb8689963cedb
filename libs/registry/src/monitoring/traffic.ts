import { tally as tallySchema, type Period, type Tally } from '@credence/contracts';
import { addTallies, NO_TRAFFIC, type Calibrated } from '@credence/metrics';

import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { watch } from './alerts.ts';

const FLUSH_MS = 2000;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
export const MINUTES_KEPT_DAYS = 7;

/** The periods that are stored, in milliseconds. Longer ones are sums of days. */
export const STORED_PERIODS: Partial<Record<Period, number>> = {
  minute: MINUTE_MS,
  hour: 60 * MINUTE_MS,
  day: DAY_MS,
};

interface Pending {
  moveId: string;
  minute: number;
  calibrated: Calibrated;
  tally: Tally;
}

/** Sums up what aliases answer in this process, and adds that to the stored sums every few seconds. */
export class Traffic implements AsyncDisposable {
  readonly #registry: () => Registry;
  readonly #pending = new Map<string, Pending>();
  readonly #timer = setInterval(() => void this.flush(), FLUSH_MS).unref();
  #flushing = Promise.resolve();

  /** @param registry The one that it is a part of. */
  constructor(registry: () => Registry) {
    this.#registry = registry;
  }

  add(moveId: string, calibrated: Calibrated, tally: Tally): void {
    if (tally.rows > 0)
      this.#keep({ moveId, minute: floor(Date.now(), MINUTE_MS), calibrated, tally });
  }

  #keep(more: Pending): void {
    const key = `${more.moveId} ${more.minute}`;
    this.#pending.set(key, {
      ...more,
      tally: addTallies(this.#pending.get(key)?.tally ?? NO_TRAFFIC, more.tally),
    });
  }

  /** Never rejects. What cannot be stored waits for the next time. */
  flush(): Promise<void> {
    return (this.#flushing = this.#flushing.then(() => this.#storePending()));
  }

  async #storePending(): Promise<void> {
    const registry = this.#registry();
    const due = [...this.#pending.values()];
    this.#pending.clear();
    for (const each of due)
      await registry.db
        .$transaction(async (tx) => {
          await watch(registry, tx, each);
          await addToPeriods(tx, each);
        })
        .catch((error: unknown) => {
          this.#keep(each);
          registry.report(error);
        });
  }

  [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#timer);
    return this.flush();
  }
}

const floor = (time: number, length: number): number => time - (time % length);

async function addToPeriods(tx: Transaction, { moveId, minute, tally }: Pending): Promise<void> {
  for (const [period, length] of Object.entries(STORED_PERIODS)) {
    const key = { moveId, period, start: new Date(floor(minute, length)) };
    const where = { moveId_period_start: key };
    const before = await tx.traffic.findUnique({ where });
    if (before) {
      await tx.traffic.update({
        where,
        data: { tally: addTallies(tallySchema.parse(before.tally), tally) },
      });
      continue;
    }
    await tx.traffic.create({ data: { ...key, tally } });
    if (period === 'day')
      await tx.traffic.deleteMany({
        where: { period: 'minute', start: { lt: new Date(minute - MINUTES_KEPT_DAYS * DAY_MS) } },
      });
  }
}
