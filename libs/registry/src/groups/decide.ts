import { methodOptions, operatingPoint } from '@credence/contracts';
import { METRICS, type MetricName } from '@credence/metrics';

import type { Maker } from '../access/caller.ts';
import { change } from '../audit/change.ts';
import type { Run, RunGroup } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import { UNFINISHED } from '../runs/runs.ts';
import { createRun, type RunData } from '../runs/submit.ts';

export const withSeeds = <Data extends RunData>(run: Data, seeds: number): Data[] =>
  Array.from({ length: seeds }, (_, i) => ({ ...run, seed: run.seed! + i }));

/** Of the trials that have ended well. The first wins a tie. */
export function bestTrial<Trial extends Run>(
  { chooseBy }: RunGroup,
  runs: Trial[],
): Trial | undefined {
  if (chooseBy === null) return undefined;
  const sign = METRICS[chooseBy as MetricName].better === 'higher' ? -1 : 1;
  return runs
    .filter(({ validationValue }) => validationValue !== null)
    .toSorted((a, b) => sign * (a.validationValue! - b.validationValue!))[0];
}

/** The training run that repeats a trial. */
const trainingLike = (trial: Run & { oodSets: { id: string }[] }): RunData & Maker => ({
  kind: 'TRAIN',
  projectId: trial.projectId,
  target: trial.target,
  createdById: trial.createdById,
  keyMakerId: trial.keyMakerId,
  method: trial.method,
  options: methodOptions.parse(trial.options),
  seed: trial.seed,
  needsGpu: trial.needsGpu,
  split: trial.split,
  operatingPoint: operatingPoint.parse(trial.operatingPoint),
  datasetVersionId: trial.datasetVersionId,
  baseId: trial.baseId,
  groupId: trial.groupId,
  oodSets: { connect: trial.oodSets },
});

/** Queues the real training for each search whose trials have all ended. */
export async function decideSearches(registry: Registry): Promise<void> {
  const groups = await registry.db.runGroup.findMany({
    where: { searching: true, runs: { none: { status: UNFINISHED } } },
    include: { runs: { orderBy: { id: 'asc' }, include: { oodSets: { select: { id: true } } } } },
  });
  for (const group of groups) {
    await change(
      registry,
      { projectId: group.projectId, userId: group.runs[0]!.createdById },
      async (it) => {
        // Only the process that ends the search may queue its runs.
        const { count } = await it.tx.runGroup.updateMany({
          where: { id: group.id, searching: true },
          data: { searching: false },
        });
        const best = bestTrial(group, group.runs);
        if (count === 0 || !best) return;
        for (const data of withSeeds(trainingLike(best), group.seeds)) await createRun(it, data);
      },
    );
  }
}
