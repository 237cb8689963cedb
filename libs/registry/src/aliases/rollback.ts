import { conflict, optionalText } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs } from '../audit/change.ts';
import type { AliasMove } from '../generated/client.ts';
import { getModelVersion, referenceOf } from '../models/versions.ts';
import { recheckPending } from '../promotions/judgement.ts';
import { getSlot, type SlotRequest } from './aliases.ts';
import { moveAlias, nameOfSlot, WHOLE_MOVE, type FullMove } from './moves.ts';

export interface RollbackRequest extends SlotRequest {
  /** By default, the approved holder before this one. */
  to?: string | null | undefined;
  reason?: string | null | undefined;
}

/** The promotions that have not been rolled back, oldest first. A second rollback thus goes further back. */
function standing(moves: FullMove[]): FullMove[] {
  const stack: FullMove[] = [];
  for (const move of moves) {
    if (move.kind === 'ROLLBACK') {
      const place = stack.findLastIndex(({ promotionId }) => promotionId === move.promotionId);
      if (place !== -1) stack.length = place;
    }
    if (move.promotion) stack.push(move);
  }
  return stack;
}

/** Goes back to an earlier approved holder, with no gates and no second person. */
export async function rollBack(caller: Caller, request: RollbackRequest): Promise<AliasMove> {
  const projectId = authorize(caller, request.project, 'review');
  const slot = await getSlot(caller, request);
  const reason = optionalText(request.reason, 'A reason');
  const wanted = request.to ? await getModelVersion(caller, request.project, request.to) : null;
  const move = await changeAs(caller, projectId, async (it) => {
    const moves = await it.tx.aliasMove.findMany({
      where: { modelId: slot.model.id, alias: slot.alias },
      orderBy: { sequence: 'asc' },
      include: WHOLE_MOVE,
    });
    const holderId = moves.at(-1)?.versionId;
    if (wanted && wanted.id === holderId)
      throw conflict(`${referenceOf(wanted)} already holds ${nameOfSlot(slot)}.`);
    const target = wanted
      ? moves.findLast(({ versionId, promotion }) => promotion && versionId === wanted.id)
      : standing(moves).findLast(({ versionId }) => versionId !== holderId);
    if (!target)
      throw conflict(
        wanted
          ? `${referenceOf(wanted)} was never promoted to ${nameOfSlot(slot)}, so there is no going back to it.`
          : `${nameOfSlot(slot)} has no earlier approved holder.`,
      );
    const { version, promotion } = target;
    return moveAlias(it, slot, { kind: 'ROLLBACK', version, promotion, reason });
  });
  await recheckPending(caller, projectId, slot.alias, slot.model.id);
  return move;
}
