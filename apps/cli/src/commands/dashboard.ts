import { SignInLinkCreateDocument } from '@credence/client';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { jsonOption } from '../options.ts';
import { print } from '../terminal/output.ts';

export const dashboard = new Command('dashboard')
  .description('print a link that opens the dashboard signed in; it works once')
  .addOption(jsonOption)
  .action(async (options: { json?: true }) => {
    const { url } = await connect().mutate(SignInLinkCreateDocument, { path: '/' });
    print(options, { url }, () => url!);
  });
