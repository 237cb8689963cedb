import type { Executor } from '@credence/compute';
import { withLoop, type Case } from '@credence/methods/checks';

import { median } from '../../test/bench/report.ts';

/** `peer.py` times in the same way. */
export const TIMING = { steps: 16, rounds: 3, seconds: 1 };

/** The median of a few rounds, after an epoch that warms up. The peer has no jitter. */
export const rowsPerSecond = (executor: Executor, chosen: Case, batchSize: number): number =>
  withLoop(executor, chosen, { steps: TIMING.steps, batchSize, jitter: 0 }, (loop, { feeds }) => {
    function rate(): number {
      const started = performance.now();
      let [rows, seconds] = [0, 0];
      while (seconds < TIMING.seconds) {
        if (!Number.isFinite(loop.run(feeds, TIMING.steps)))
          throw new Error('A timed loss was not a finite number.');
        rows += TIMING.steps * batchSize;
        seconds = (performance.now() - started) / 1000;
      }
      return rows / seconds;
    }
    loop.run(feeds, TIMING.steps);
    return median(Array.from({ length: TIMING.rounds }, rate));
  });
