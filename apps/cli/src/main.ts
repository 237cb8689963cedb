import { messageOf } from '@credence/contracts';
import { Command } from 'commander';

import { compare } from './commands/compare.ts';
import { dashboard } from './commands/dashboard.ts';
import { dataset } from './commands/dataset.ts';
import { evaluate } from './commands/evaluate.ts';
import { model } from './commands/model.ts';
import { query } from './commands/query.ts';
import { status } from './commands/status.ts';
import { train } from './commands/train.ts';
import { up } from './commands/up.ts';

const program = new Command('credence').description(
  'A model registry that knows when a model should not be trusted.',
);
for (const command of [up, status, dashboard, dataset, model, train, evaluate, compare, query])
  program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
