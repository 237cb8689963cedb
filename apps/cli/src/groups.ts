import { addAbortListener } from 'node:events';
import { setTimeout } from 'node:timers/promises';

import {
  ApiError,
  ComparisonDocument,
  GroupProgressDocument,
  GroupResultDocument,
  RunGroupCancelDocument,
  type Client,
} from '@credence/client';
import { stopSignal } from '@credence/contracts';

import type { RunOptions } from './options.ts';
import { watch } from './runs.ts';
import { comparisonText } from './terminal/comparison.ts';
import { depthsText } from './terminal/depths.ts';
import { seedsText, trialsText } from './terminal/group.ts';
import { print, warn } from './terminal/output.ts';

/** Between the last trial's end and the runs that follow from it. */
const PAUSE_MS = 200;

/** Shows one unfinished run after another until the group succeeds. */
export async function watchGroup(client: Client, id: string): Promise<void> {
  for (;;) {
    const { status, runs } = (await client.request(GroupProgressDocument, { id })).group;
    if (status === 'SUCCEEDED') return;
    if (status === 'CANCELLED') throw new Error('The group was cancelled.');
    if (status === 'FAILED') throw new Error(runs.findLast(({ error }) => error)!.error!.message);
    const run = runs.find(({ finishedAt }) => finishedAt === null);
    if (!run) {
      await setTimeout(PAUSE_MS);
      continue;
    }
    const title =
      run.kind === 'TRIAL'
        ? `trial ${runs.indexOf(run) + 1} of ${runs.length}`
        : `seed ${run.seed}`;
    // The group's status says whether one run's failure matters.
    await watch(client, run.id, title).catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.code === 'UNREACHABLE') throw error;
    });
  }
}

/** Ends a command that has submitted a group: at once if detached, or else by showing its result. */
export async function finishGroup(
  client: Client,
  id: string,
  searched: string[],
  options: RunOptions,
): Promise<void> {
  if (options.detach) return print(options, { group: id }, () => id);
  using _cancel = addAbortListener(
    stopSignal(),
    () => void client.request(RunGroupCancelDocument, { id }).catch(() => {}),
  );
  await watchGroup(client, id);
  const { group } = await client.request(GroupResultDocument, { id });
  const versions = group.runs.flatMap(({ modelVersion }) => modelVersion?.reference ?? []);
  const { comparison } = await client.request(ComparisonDocument, {
    project: options.project,
    versions: versions.slice(0, 1),
  });
  const trials = group.runs
    .filter(({ kind }) => kind === 'TRIAL')
    .map((run) => ({
      run: run.id,
      options: run.options,
      value: run.validationValue,
      chosen: run.id === group.bestTrial?.id,
    }));
  const metrics = group.metrics.map((metric) => ({ ...metric, value: metric.mean }));
  const { warnings } = comparison;
  const sweeps = group.runs.flatMap(({ modelVersion, evaluation }) =>
    evaluation?.depths.length
      ? { version: modelVersion!.reference, depths: evaluation.depths }
      : [],
  );
  print(
    options,
    { group: id, version: versions[0], versions, trials, metrics, sweeps, warnings },
    () =>
      [
        ...(trials.length > 0 ? [trialsText(group, searched)] : []),
        versions.length > 1 ? seedsText(group, versions, comparison) : comparisonText(comparison),
        ...sweeps.map(({ version, depths }) => `${version}: ${depthsText(depths)}`),
      ].join('\n\n'),
  );
  warn(warnings);
}
