// The program in the pack. It holds WebGPU to the plan's reference, times it, and prints Markdown.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { useWebGpu } from '@credence/compute/webgpu';

import { heading, row } from '../../test/bench/report.ts';
import { chooseCases } from './cases.ts';
import { compare, TOLERANCES } from './compare.ts';
import { outcomeOf } from './outcome.ts';
import type { Plan } from './plan.ts';
import { rowsPerSecond } from './timing.ts';

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

type Cases = [name: string, Plan['cases'][string]][];

async function mismatchesOf(cases: Cases): Promise<string[]> {
  const kinds = ['losses', 'gradients', 'changes'] as const;
  const mismatches: string[] = [];
  heading('Gap from the CPU', 'Losses', 'Gradients', "Weights' changes", 'Result');
  for (const [name, chosen] of cases) {
    const gaps = compare(chosen.reference, await outcomeOf(chosen));
    const wide = kinds.filter((kind) => gaps[kind].gap > TOLERANCES[kind]);
    row(name, ...kinds.map((kind) => gaps[kind].gap.toExponential(0)), wide[0] ? 'FAILED' : 'ok');
    for (const kind of wide)
      mismatches.push(
        `${name}: the ${kind} differ by over ${TOLERANCES[kind]}, in ${gaps[kind].where}.`,
      );
  }
  return mismatches;
}

async function time(cases: Cases, batchSizes: number[]): Promise<void> {
  heading('Rows a second', ...batchSizes.map((size) => `Batch ${size}`));
  for (const [name, chosen] of cases) {
    const rates: number[] = [];
    for (const size of batchSizes) rates.push(Math.round(await rowsPerSecond(chosen, size)));
    row(name, ...rates);
  }
}

try {
  const { values, positionals } = parseArgs({
    options: { software: { type: 'boolean' } },
    allowPositionals: true,
  });
  const plan = JSON.parse(readFileSync(join(import.meta.dirname, 'plan.json'), 'utf8')) as Plan;
  const cases: Cases = chooseCases(positionals, Object.keys(plan.cases)).map((name) => [
    name,
    plan.cases[name]!,
  ]);

  const { name, software } = await useWebGpu((message) => fail(`WebGPU failed: ${message}`));
  console.log(`${software ? 'Software driver, not a GPU' : 'GPU'}: ${name}`);
  if (software && !values.software) fail('There is no GPU here. --software checks this driver.');
  const mismatches = await mismatchesOf(cases);
  if (mismatches.length > 0) fail(mismatches.join('\n'));
  if (!software) await time(cases, plan.batchSizes);
  // Dawn would keep the process alive.
  process.exit(0);
} catch (error) {
  fail(error instanceof Error ? error.message : String(error));
}
