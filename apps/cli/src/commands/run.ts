import {
  ApiError,
  GroupResultDocument,
  RunCancelDocument,
  RunGroupCancelDocument,
  RunOutcomeDocument,
  type Client,
} from '@credence/client';
import { plural } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { checkWritable, download } from '../download.ts';
import { watchGroup } from '../groups.ts';
import { commandGroup, jsonOption } from '../options.ts';
import { watch } from '../runs.ts';
import { print, warn } from '../terminal/output.ts';
import { listRuns } from './search.ts';

interface WaitOptions {
  json?: true;
  out?: string;
}

const withId = (name: string, description: string): Command =>
  new Command(name)
    .description(description)
    .argument('<id>', 'of a run or a group, from --detach or "run list"')
    .addOption(jsonOption);

/** `--detach` prints a run's id or a group's, and the two look alike. */
const isGroup = (client: Client, id: string): Promise<boolean> =>
  client.request(GroupResultDocument, { id }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof ApiError && error.code === 'NOT_FOUND') return false;
      throw error;
    },
  );

const wait = withId('wait', 'wait until a run ends, and fail if it does; Ctrl-C leaves it going')
  .option('--out <file>', 'save the results of "predict --detach"')
  .action(async (id: string, options: WaitOptions) => {
    const client = connect();
    if (options.out) checkWritable(options.out);
    await ((await isGroup(client, id)) ? waitForGroup : waitForRun)(client, id, options);
  });

const NO_RESULTS = '--out saves the results of "predict --detach", and this scores no file.';

async function waitForRun(client: Client, id: string, options: WaitOptions): Promise<void> {
  const { out } = options;
  const { kind, target } = (await client.request(RunOutcomeDocument, { id })).run;
  if (out && kind !== 'SCORE') throw new Error(NO_RESULTS);
  await watch(client, id, target);
  const { run } = await client.request(RunOutcomeDocument, { id });
  if (out) await download(client, run.scoring!.resultsPath, out);
  const version = run.modelVersion?.reference ?? null;
  const dataset = run.datasetVersion?.reference ?? null;
  print(
    options,
    { run: id, kind, version, dataset, file: out },
    () =>
      `Succeeded: ${kind.toLowerCase()} ${kind === 'INGEST' ? dataset : (version ?? target)}.${out ? ` Saved as ${out}.` : ''}`,
  );
  if (run.scoring?.badRows)
    warn([`${plural(run.scoring.badRows, 'row')} could not be scored, and the results say why.`]);
}

async function waitForGroup(client: Client, id: string, options: WaitOptions): Promise<void> {
  if (options.out) throw new Error(NO_RESULTS);
  await watchGroup(client, id);
  const { runs } = (await client.request(GroupResultDocument, { id })).group;
  const versions = runs.flatMap(({ modelVersion }) => modelVersion?.reference ?? []);
  print(options, { group: id, versions }, () => `Succeeded: train ${versions.join(', ')}.`);
}

const cancel = withId('cancel', 'stop a run that is waiting or under way').action(
  async (id: string, options: { json?: true }) => {
    const client = connect();
    if (await isGroup(client, id)) await client.mutate(RunGroupCancelDocument, { id });
    else await client.mutate(RunCancelDocument, { id });
    print(options, { cancelled: id }, () => `Cancelled ${id}.`);
  },
);

export const run = commandGroup('run', 'find, wait for and cancel runs', [listRuns, wait, cancel]);
