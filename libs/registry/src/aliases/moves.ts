import type { Change } from '../audit/change.ts';
import type { AliasMove, Model, MoveKind, Prisma, Promotion } from '../generated/client.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import { lapse } from '../promotions/lapse.ts';
import { checkNotArchived } from '../references.ts';
import type { Transaction } from '../storage/database.ts';

export interface Slot {
  model: Model;
  alias: string;
}

export const nameOfSlot = ({ model, alias }: Slot): string => `${model.name}@${alias}`;

export type FullMove = AliasMove & {
  version: NamedModelVersion | null;
  promotion: Promotion | null;
};

export const WHOLE_MOVE = { version: { include: { model: true } }, promotion: true } as const;

/** The move that was in force at a time, or is now. */
export const lastMove = (
  tx: Transaction,
  { model, alias }: Slot,
  at?: Date,
): Promise<FullMove | null> =>
  tx.aliasMove.findFirst({
    where: { modelId: model.id, alias, createdAt: { lte: at } },
    orderBy: { sequence: 'desc' },
    include: WHOLE_MOVE,
  });

interface Move {
  kind: MoveKind;
  version: NamedModelVersion | null;
  promotion?: Promotion | null;
  reason?: string | null;
  /** More for the audit event. */
  details?: Prisma.InputJsonObject;
}

/** The only way in which an alias moves. The caller has checked that it may. */
export async function moveAlias(it: Change, slot: Slot, move: Move): Promise<AliasMove> {
  const { tx, record, userId: createdById } = it;
  const { kind, version, promotion, reason } = move;
  const [modelId, name] = [slot.model.id, slot.alias];
  const before = (await lastMove(tx, slot))?.version;
  await tx.alias.deleteMany({ where: { modelId, name } });
  if (version) {
    checkNotArchived(
      referenceOf(version),
      await tx.modelVersion.findUnique({ where: { id: version.id } }),
    );
    await tx.alias.create({ data: { modelId, name, versionId: version.id } });
  }
  const { sequence, createdAt } = await record('alias.move', nameOfSlot(slot), {
    kind,
    from: before ? referenceOf(before) : null,
    version: version && referenceOf(version),
    sha256: version?.sha256,
    promotion: promotion?.number,
    reason,
    ...move.details,
  });
  await lapse(it, { modelId, alias: name }, 'holder');
  const made = { kind, reason, createdById, sequence, createdAt };
  return tx.aliasMove.create({
    data: { modelId, alias: name, versionId: version?.id, promotionId: promotion?.id, ...made },
  });
}
