import { badInput, LIMITS, quote, type Task } from '@credence/contracts';
import { METRICS } from '@credence/metrics';

import { makerOf, type Caller } from '../access/caller.ts';
import { changeAs } from '../audit/change.ts';
import type { RunGroup } from '../generated/client.ts';
import { planTraining, type TrainingRequest } from '../models/train.ts';
import { createRun, type RunData } from '../runs/submit.ts';
import { withSeeds } from './decide.ts';
import { planTrials } from './search.ts';

export interface GroupRequest extends TrainingRequest {
  seeds: number;
  search?: Record<string, unknown> | null | undefined;
  trials?: number | null | undefined;
  chooseBy?: string | null | undefined;
}

const choosersFor = (task: Task): string[] =>
  Object.entries(METRICS).flatMap(([name, { group, tasks }]) =>
    (group === 'prediction' || group === 'error') && tasks.includes(task) ? name : [],
  );

/** Queues a run for each seed, or else the trials whose winner will get them. */
export async function trainGroup(caller: Caller, request: GroupRequest): Promise<RunGroup> {
  const { run, task, method, optionsWith } = await planTraining(caller, request);
  const { seed, seeds, trials } = request;
  const choosers = choosersFor(task);
  const chooseBy = request.chooseBy ?? (choosers.includes('nll') ? 'nll' : 'ause');
  const space = request.search ?? {};
  const searching = Object.keys(space).length > 0;
  if (seeds < 1 || seeds > LIMITS.seeds)
    throw badInput(`A group has from 1 to ${LIMITS.seeds} seeds.`);
  if (seed + seeds > 2 ** 31)
    throw badInput('The last seed would not fit in 32 bits. Start from a smaller one.');
  if (seeds > 1 && !method.seeded)
    throw badInput(
      `${method.name} makes no use of the seed, so every one would give the same version.`,
    );
  if (!searching && typeof trials === 'number')
    throw badInput('Trials need options to search. Name them with --search.');
  if (!choosers.includes(chooseBy))
    throw badInput(
      `A search cannot choose by ${quote(chooseBy)}. For ${task} it can by: ${choosers.join(', ')}.`,
    );
  const fixed = Object.keys(space).find((name) => Object.hasOwn(request.options ?? {}, name));
  if (fixed !== undefined) throw badInput(`Option ${quote(fixed)} is both set and searched.`);

  const runs: RunData[] = searching
    ? planTrials(method, space, trials, seed).map((changes) => ({
        ...run,
        kind: 'TRIAL',
        options: optionsWith(changes),
      }))
    : withSeeds(run, seeds);
  return changeAs(caller, run.projectId, async (it) => {
    const group = await it.tx.runGroup.create({
      data: { projectId: run.projectId, seeds, searching, chooseBy: searching ? chooseBy : null },
    });
    for (const data of runs)
      await createRun(it, { ...data, groupId: group.id, ...makerOf(caller) });
    return group;
  });
}
