import { notFound, policyRules } from '@credence/contracts';

import { authorize, rolesWith, type Caller, type Right } from '../access/caller.ts';
import { handleOf } from '../access/members.ts';
import { moveAlias } from '../aliases/moves.ts';
import type { Change } from '../audit/change.ts';
import type { Promotion, PromotionStatus, Review, User } from '../generated/client.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import { pageOf, type Filter, type Page, type PageRequest } from '../paging.ts';
import type { Transaction } from '../storage/database.ts';

export interface PromotionAddress {
  project: string;
  number: number;
}

export async function getPromotion(
  caller: Caller,
  { project, number }: PromotionAddress,
  right: Right = 'read',
): Promise<Promotion & { version: NamedModelVersion | null }> {
  const projectId = authorize(caller, project, right);
  const promotion = await caller.registry.db.promotion.findUnique({
    where: { projectId_number: { projectId, number } },
    include: { version: { include: { model: true } } },
  });
  if (promotion) return promotion;
  throw notFound(
    `There is no promotion ${number} in ${project}. "credence promotion list" shows them.`,
  );
}

export function listPromotions(
  caller: Caller,
  project: string,
  filter: Filter<{ model: string; alias: string; status: PromotionStatus }>,
  page: PageRequest<'createdAt'>,
): Promise<Page<Promotion>> {
  const where = {
    projectId: authorize(caller, project, 'read'),
    model: { name: filter?.model ?? undefined },
    alias: filter?.alias ?? undefined,
    status: filter?.status ?? undefined,
  };
  return pageOf(caller.registry.db.promotion, where, page);
}

/** Those given on the present evidence, by members who may still review. */
export const approvalsOf = (
  tx: Transaction,
  { id, projectId, revision }: Promotion,
): Promise<(Review & { createdBy: User })[]> =>
  tx.review.findMany({
    where: {
      promotionId: id,
      revision,
      approves: true,
      createdBy: { memberships: { some: { projectId, role: { in: rolesWith('review') } } } },
    },
    include: { createdBy: true },
    orderBy: { id: 'asc' },
  });

/** Says of each review whether it counts, or did when the promotion ended. */
export async function withStanding(
  { registry }: Caller,
  promotion: Promotion,
  reviews: Review[],
): Promise<(Review & { counts: boolean })[]> {
  const counting =
    promotion.status === 'PENDING' && reviews.length > 0
      ? await approvalsOf(registry.db, promotion)
      : reviews.filter(({ approves, revision }) => approves && revision === promotion.revision);
  return reviews.map((review) => ({
    ...review,
    counts: counting.some(({ id }) => id === review.id),
  }));
}

/** Moves the alias if a promotion that has just been judged lacks nothing. */
export async function completeIfReady(
  it: Change,
  promotion: Promotion,
  version: NamedModelVersion,
): Promise<Promotion> {
  const { id, alias, status, override } = promotion;
  if (status !== 'PENDING') return promotion;
  const approvals = await approvalsOf(it.tx, promotion);
  const { approvals: needed, operatingPoint } = policyRules.parse(promotion.rules);
  if (override === null && approvals.length < needed) return promotion;
  const promoted = await it.tx.promotion.update({
    where: { id },
    data: { status: 'PROMOTED', decidedAt: new Date() },
  });
  const approvedBy = approvals.map(({ createdBy }) => handleOf(createdBy));
  await moveAlias(
    it,
    { model: version.model, alias },
    {
      kind: 'PROMOTE',
      version,
      promotion,
      reason: override,
      details: { approvedBy, operatingPoint, gates: promotion.gates! },
    },
  );
  return promoted;
}
