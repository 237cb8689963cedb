import { CredenceError, quote, type Metric } from '@credence/contracts';

import type { Caller, Right } from '../access/caller.ts';
import type { Run, RunGroup, RunStatus } from '../generated/client.ts';
import { authorizeFound, cancelUnfinished } from '../runs/runs.ts';
import { MANY_RUNS } from './decide.ts';

export async function getGroup(
  caller: Caller,
  id: string,
  right: Right = 'read',
): Promise<RunGroup> {
  const group = await caller.registry.db.runGroup.findUnique({ where: { id } });
  return authorizeFound(caller, group, `group ${quote(id)}`, right);
}

/** A search survives the failure of some trials, but a group fails with any of its seeds. */
export function statusOfGroup({ searching }: RunGroup, runs: Run[]): RunStatus {
  if (runs.every(({ status }) => status === 'QUEUED')) return 'QUEUED';
  if (searching || runs.some(({ finishedAt }) => finishedAt === null)) return 'RUNNING';
  const trainings = runs.filter(({ kind }) => kind === 'TRAIN');
  const decisive = (trainings.length > 0 ? trainings : runs).map(({ status }) => status);
  if (trainings.length > 0 && decisive.every((status) => status === 'SUCCEEDED'))
    return 'SUCCEEDED';
  return decisive.every((status) => status !== 'FAILED') || decisive.includes('CANCELLED')
    ? 'CANCELLED'
    : 'FAILED';
}

export async function cancelGroup(caller: Caller, id: string): Promise<RunGroup> {
  await getGroup(caller, id, 'write');
  return caller.registry.db.$transaction(async (tx) => {
    // First, so that a search which is being decided has queued its runs before they are cancelled.
    const ended = await tx.runGroup.updateMany({
      where: { id, searching: true },
      data: { searching: false },
    });
    const cancelled = await cancelUnfinished(tx, caller, { groupId: id });
    if (ended.count + cancelled.length === 0)
      throw new CredenceError('CONFLICT', 'The group has already ended.');
    return tx.runGroup.findUniqueOrThrow({ where: { id } });
  }, MANY_RUNS);
}

export interface MetricSummary extends Pick<Metric, 'name' | 'score' | 'ood'> {
  /** How many of the versions have a value. */
  seeds: number;
  mean: number | null;
  sd: number | null;
}

/** Each metric over the group's versions so far. For a group that the caller has already been given. */
export async function summariseGroup(
  { registry: { db } }: Caller,
  { id }: RunGroup,
): Promise<MetricSummary[]> {
  const metrics = await db.metric.findMany({
    where: { evaluation: { run: { groupId: id } } },
    orderBy: [{ position: 'asc' }, { evaluationId: 'asc' }],
  });
  return Array.from(
    Map.groupBy(metrics, ({ name, score, ood }) => `${name} ${score} ${ood}`).values(),
    (same) => {
      const { name, score, ood } = same[0]!;
      const values = same.flatMap(({ value }) => value ?? []);
      const seeds = values.length;
      const mean = values.reduce((sum, value) => sum + value, 0) / seeds;
      const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
      return {
        name,
        score,
        ood,
        seeds,
        mean: seeds > 0 ? mean : null,
        sd: seeds > 1 ? Math.sqrt(squares / (seeds - 1)) : null,
      };
    },
  );
}
