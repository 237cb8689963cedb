// The program in the pack. It holds WebGPU to the plan's reference, times it, and prints Markdown.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { useWebGpu } from '@credence/compute/webgpu';
import { messageOf, NO_ADAPTER } from '@credence/contracts';
import { chooseCases } from '@credence/methods/checks';

import type { Plan } from './plan.ts';
import { compareAll, timeAll, type Cases } from './report.ts';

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

  const device = await useWebGpu();
  if (!device) throw new Error(NO_ADAPTER);
  const { executor, environment, isGpu } = device;
  console.log(environment.device);
  if (!isGpu && !values.software)
    throw new Error('There is no GPU here. --software checks this driver.');
  const mismatches = compareAll(executor, cases);
  if (mismatches.length > 0) throw new Error(mismatches.join('\n'));
  if (isGpu) timeAll(executor, cases, plan.batchSizes);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
