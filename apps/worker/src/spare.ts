import type { ChildProcess } from 'node:child_process';

import type { DeviceKind, Job } from '@credence/contracts';
import { startChild, type Order } from '@credence/contracts/children';

/** Jobs come in bursts, and between those the memory is better given back. */
const KEPT_MS = 5 * 60_000;

/** Until then, the last job's results are being fetched. */
const DELAY_MS = 700;

const NEED_TENSORFLOW = new Set<Job['kind']>(['trial', 'train', 'import', 'evaluate', 'score']);

/** A process that loads its libraries before the next job comes, which would take a small job a third of its time. */
export class Spare implements Disposable {
  readonly #folder: string;
  #child: ChildProcess | undefined;
  #timers = new DisposableStack();

  constructor(folder: string) {
    this.#folder = folder;
  }

  prepare(): void {
    this.#timers.dispose();
    this.#timers = new DisposableStack();
    this.#timers.use(setTimeout(() => this.#start(), DELAY_MS));
    this.#timers.use(setTimeout(() => this[Symbol.dispose](), KEPT_MS));
  }

  #start(): void {
    if (this.#child?.connected) return;
    // If it cannot start, neither can the job's own process, which then reports why.
    this.#child = startChild('job', this.#folder).on('error', () => {});
    this.#child.send('prepare' satisfies Order);
  }

  take({ kind }: Job, device: DeviceKind): ChildProcess | undefined {
    const child = this.#child;
    if (!child?.connected || device !== 'cpu' || !NEED_TENSORFLOW.has(kind)) return undefined;
    this.#child = undefined;
    return child;
  }

  [Symbol.dispose](): void {
    this.#timers.dispose();
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }
}
