import { BATCH_SIZES, CASES, type Case } from './cases.ts';
import { outcomeOf, type Outcome } from './outcome.ts';
import { TIMING } from './timing.ts';
import { optionsOf } from './training.ts';

/** What the check and its peer read, as `plan.json`. */
export interface Plan {
  /** With every option spelled out, and what the CPU made of them. */
  cases: Record<string, Case & { reference: Outcome }>;
  batchSizes: number[];
  timing: typeof TIMING;
}

export async function makePlan(names: string[]): Promise<Plan> {
  const cases: Plan['cases'] = {};
  for (const name of names) {
    const chosen = CASES[name]!;
    const options = optionsOf(chosen) as Case['options'];
    cases[name] = { ...chosen, options, reference: await outcomeOf(chosen) };
  }
  return { cases, batchSizes: BATCH_SIZES, timing: TIMING };
}
