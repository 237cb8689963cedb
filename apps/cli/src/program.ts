import { Command } from 'commander';

import { alias, holder, rollback } from './commands/alias.ts';
import { backup, restore } from './commands/backup.ts';
import { compare } from './commands/compare.ts';
import { dashboard } from './commands/dashboard.ts';
import { dataset } from './commands/dataset.ts';
import { doctor } from './commands/doctor.ts';
import { evaluate } from './commands/evaluate.ts';
import { inspect } from './commands/inspect.ts';
import { key } from './commands/key.ts';
import { model } from './commands/model.ts';
import { monitor } from './commands/monitor.ts';
import { policy } from './commands/policy.ts';
import { predict } from './commands/predict.ts';
import { project } from './commands/project.ts';
import { approve, promote, promotion, reject } from './commands/promote.ts';
import { query } from './commands/query.ts';
import { audit, lineage, verify } from './commands/record.ts';
import { reclaim } from './commands/retention.ts';
import { run } from './commands/run.ts';
import { api, migrate, worker } from './commands/services.ts';
import { status } from './commands/status.ts';
import { train } from './commands/train.ts';
import { up } from './commands/up.ts';
import { user } from './commands/user.ts';
import { webhook } from './commands/webhook.ts';

const COMMANDS = {
  'Running:': [up, status, dashboard, query, doctor],
  'Making and measuring:': [dataset, model, train, evaluate, run, compare, inspect],
  'Deciding:': [policy, promote, approve, reject, rollback, promotion, alias],
  'Using:': [predict, monitor],
  'The record:': [holder, audit, lineage, verify],
  'Administering:': [project, user, key, webhook, reclaim, backup, restore],
  'On several machines:': [api, worker, migrate],
};

export const program = new Command('credence').description(
  'A model registry that knows when a model should not be trusted.',
);
for (const [heading, commands] of Object.entries(COMMANDS))
  for (const command of commands) program.addCommand(command.helpGroup(heading));
