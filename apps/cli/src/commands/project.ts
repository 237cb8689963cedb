import { ProjectCreateDocument, ViewerDocument } from '@credence/client';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { commandGroup, jsonOption } from '../options.ts';
import { print, table } from '../terminal/output.ts';

const create = new Command('create')
  .description('make a project, with you as its admin')
  .argument('<name>')
  .addOption(jsonOption)
  .action(async (name: string, options: { json?: true }) => {
    await connect().mutate(ProjectCreateDocument, { name });
    print(options, { project: name }, () => `Made ${name}. Use it with --project ${name}.`);
  });

const list = new Command('list')
  .description('list your projects, and your role in each')
  .addOption(jsonOption)
  .action(async (options: { json?: true }) => {
    const { viewer } = await connect().request(ViewerDocument, {});
    const rows = viewer.memberships.map(({ project: { name }, role }) => ({ project: name, role }));
    print(options, rows, () => table(rows.map((row) => [row.project, row.role.toLowerCase()])));
  });

export const project = commandGroup('project', 'make and list projects', [create, list]);
