import { traced } from '@credence/compute/native';
import type { Outcome } from '@credence/contracts';
import { CASES, optionsOf, outcomeOf, type Case } from '@credence/methods/checks';

import { TIMING } from './timing.ts';

const BATCH_SIZES = [128, 512];

/** What the check and its peer read, as `plan.json`. */
export interface Plan {
  /** With every option spelled out, and what the CPU made of them. */
  cases: Record<string, Case & { reference: Outcome }>;
  batchSizes: number[];
  timing: typeof TIMING;
}

export function makePlan(names: string[]): Plan {
  const cases: Plan['cases'] = {};
  for (const name of names) {
    const chosen = CASES[name]!;
    const options = optionsOf(chosen) as Case['options'];
    cases[name] = { ...chosen, options, reference: outcomeOf(traced, chosen) };
  }
  return { cases, batchSizes: BATCH_SIZES, timing: TIMING };
}
