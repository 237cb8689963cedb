import { checkAlias, conflict, notFound, optionalText } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { AliasMove } from '../generated/client.ts';
import { getModel, getModelVersion } from '../models/versions.ts';
import { pageOf, type Page, type PageRequest } from '../paging.ts';
import { policyInForce } from '../policies/in-force.ts';
import { lastMove, moveAlias, nameOfSlot, type Slot } from './moves.ts';

export interface SlotRequest {
  project: string;
  model: string;
  alias: string;
}

export const getSlot = async (
  caller: Caller,
  { project, model, alias }: SlotRequest,
): Promise<Slot> => ({
  model: await getModel(caller, project, model),
  alias: checkAlias(alias),
});

async function checkFree({ tx, projectId }: Change, slot: Slot): Promise<void> {
  if (await policyInForce(tx, projectId, slot.model.name, slot.alias))
    throw conflict(
      `${nameOfSlot(slot)} is protected, so it moves only by "credence promote" or "credence rollback".`,
    );
}

/** Points an alias that has no policy at a version. */
export async function setAlias(
  caller: Caller,
  request: { project: string; version: string; alias: string; reason?: string | null | undefined },
): Promise<AliasMove> {
  const projectId = authorize(caller, request.project, 'write');
  const version = await getModelVersion(caller, request.project, request.version);
  const slot = { model: version.model, alias: checkAlias(request.alias) };
  const reason = optionalText(request.reason, 'A reason');
  return changeAs(caller, projectId, async (it) => {
    await checkFree(it, slot);
    const last = await lastMove(it.tx, slot);
    return last?.versionId === version.id
      ? last
      : moveAlias(it, slot, { kind: 'SET', version, reason });
  });
}

export async function removeAlias(caller: Caller, request: SlotRequest): Promise<AliasMove> {
  const projectId = authorize(caller, request.project, 'write');
  const slot = await getSlot(caller, request);
  return changeAs(caller, projectId, async (it) => {
    await checkFree(it, slot);
    if (!(await lastMove(it.tx, slot))?.version)
      throw notFound(`Nothing holds ${nameOfSlot(slot)}.`);
    return moveAlias(it, slot, { kind: 'REMOVE', version: null });
  });
}

/** The move that put a version there, or null if none held the alias at that time. */
export async function holderOf(
  caller: Caller,
  request: SlotRequest,
  at?: Date | null,
): Promise<AliasMove | null> {
  const move = await lastMove(caller.registry.db, await getSlot(caller, request), at ?? undefined);
  return move?.version ? move : null;
}

export async function listMoves(
  caller: Caller,
  { project, model, alias }: Omit<SlotRequest, 'alias'> & { alias?: string | null | undefined },
  page: PageRequest<'createdAt'>,
): Promise<Page<AliasMove>> {
  const { id: modelId } = await getModel(caller, project, model);
  return pageOf(caller.registry.db.aliasMove, { modelId, alias: alias ?? undefined }, page);
}
