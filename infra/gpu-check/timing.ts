import { median } from '../../test/bench/report.ts';
import type { Case } from './cases.ts';
import { startTraining } from './training.ts';

/** `peer.py` times in the same way. */
export const TIMING = { steps: 8, rounds: 3, seconds: 1 };

/** The median of a few rounds, after an epoch that compiles the shaders. */
export async function rowsPerSecond(chosen: Case, batchSize: number): Promise<number> {
  // The peer has no jitter.
  using training = startTraining(chosen, TIMING.steps, { batchSize, jitter: 0 });
  await training.take(TIMING.steps);
  const rates: number[] = [];
  while (rates.length < TIMING.rounds) {
    const started = performance.now();
    let [rows, seconds] = [0, 0];
    while (seconds < TIMING.seconds) {
      const losses = await training.take(TIMING.steps);
      if (!losses.every(Number.isFinite)) throw new Error('A timed loss was not a finite number.');
      rows += losses.length * batchSize;
      seconds = (performance.now() - started) / 1000;
    }
    rates.push(rows / seconds);
  }
  return median(rates);
}
