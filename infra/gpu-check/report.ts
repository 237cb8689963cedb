import type { Executor } from '@credence/compute';
import { gapsBetween, mismatchesIn } from '@credence/contracts';
import { outcomeOf } from '@credence/methods/checks';

import { heading, row } from '../../test/bench/report.ts';
import type { Plan } from './plan.ts';
import { rowsPerSecond } from './timing.ts';

export type Cases = [name: string, Plan['cases'][string]][];

/** Prints each case's gaps from its reference, and gives those that are too wide. */
export function compareAll(executor: Executor, cases: Cases): string[] {
  heading('Gap from the CPU', 'Losses', 'Gradients', "Weights' changes", 'Result');
  return cases.flatMap(([name, chosen]) => {
    const gaps = gapsBetween(chosen.reference, outcomeOf(executor, chosen));
    const mismatches = mismatchesIn(gaps);
    const sizes = [gaps.losses, gaps.gradients, gaps.changes].map(({ gap }) =>
      gap.toExponential(0),
    );
    row(name, ...sizes, mismatches[0] ? 'FAILED' : 'ok');
    return mismatches.map((mismatch) => `${name}: ${mismatch}`);
  });
}

export function timeAll(executor: Executor, cases: Cases, batchSizes: number[]): void {
  heading('Rows a second', ...batchSizes.map((size) => `Batch ${size}`));
  for (const [name, chosen] of cases)
    row(name, ...batchSizes.map((size) => Math.round(rowsPerSecond(executor, chosen, size))));
}
