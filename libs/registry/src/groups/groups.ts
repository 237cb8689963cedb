import { conflict, quote, type Metric } from '@credence/contracts';

import { authorizeFound, type Caller, type Right } from '../access/caller.ts';
import { changeAs } from '../audit/change.ts';
import { spreadOf, type Spread } from '../comparisons/seeds.ts';
import type { Run, RunGroup, RunStatus } from '../generated/client.ts';
import { cancelUnfinished } from '../runs/runs.ts';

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
  const { projectId } = await getGroup(caller, id, 'write');
  return changeAs(caller, projectId, async (it) => {
    const { tx } = it;
    // First, so that a search which is being decided has queued its runs before they are cancelled.
    const ended = await tx.runGroup.updateMany({
      where: { id, searching: true },
      data: { searching: false },
    });
    const cancelled = await cancelUnfinished(it, { groupId: id });
    if (ended.count + cancelled.length === 0) throw conflict('The group has already ended.');
    return tx.runGroup.findUniqueOrThrow({ where: { id } });
  });
}

export type MetricSummary = Pick<Metric, 'name' | 'score' | 'ood'> & Spread;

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
      return { name, score, ood, ...spreadOf(same) };
    },
  );
}
