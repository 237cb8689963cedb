import { WorkersDocument } from '@credence/client';
import { plural } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { jsonOption } from '../options.ts';
import { print } from '../terminal/output.ts';

const TIMEOUT_MS = 2000;

export const status = new Command('status')
  .description('exit with 0 if the API and a worker are ready')
  .addOption(jsonOption)
  .action(async (options: { json?: true }) => {
    const client = connect();
    const { workers } = await client.request(WorkersDocument, {}, AbortSignal.timeout(TIMEOUT_MS));
    if (workers.length === 0)
      throw new Error(`The API answers at ${client.url}, but no worker is running.`);
    print(
      options,
      { url: client.url, workers },
      () => `Ready at ${client.url}, with ${plural(workers.length, 'worker')}.`,
    );
  });
