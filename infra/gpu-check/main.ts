// npm run gpu-check -- [--software | --cpu | --pack FILE] [CASE]...
import { mkdtempDisposableSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { traced } from '@credence/compute/native';
import { chooseCases } from '@credence/methods/checks';

import { run, step } from '../launcher/shell.ts';
import { makePlan } from './plan.ts';
import { timeAll } from './report.ts';
import { stage } from './stage.ts';
import { softwareDriver } from './vulkan.ts';

const NAME = 'credence-gpu-check';

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    options: { software: { type: 'boolean' }, cpu: { type: 'boolean' }, pack: { type: 'string' } },
    allowPositionals: true,
  });
  const names = chooseCases(positionals);
  if (values.cpu) {
    const { cases, batchSizes } = makePlan(names);
    timeAll(traced, Object.entries(cases), batchSizes.slice(0, 1));
    return 0;
  }
  using scratch = mkdtempDisposableSync(join(tmpdir(), `${NAME}-`));
  const folder = join(scratch.path, NAME);
  console.error('Training the reference on the CPU…');
  await stage(folder, makePlan(names));

  if (values.pack !== undefined) {
    const file = resolve(process.env.INIT_CWD ?? '.', values.pack);
    // Gzip comes within 1 MB of 60, and xz's higher levels take minutes.
    await step('Packing', 'tar', ['-I', 'xz -1 -T0', '-cf', file, '-C', scratch.path, NAME]);
    console.log(`${file}: ${(statSync(file).size / 1e6).toFixed(1)} MB`);
    return 0;
  }
  const program = join(folder, 'gpu-check');
  if (!values.software) return await run(program, []);
  return await run(program, ['--software'], {
    env: { ...process.env, ...(await softwareDriver()) },
  });
}

try {
  process.exitCode = await main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
