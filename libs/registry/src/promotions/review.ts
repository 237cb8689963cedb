import { conflict, forbidden, optionalText, type CredenceError } from '@credence/contracts';

import {
  areSamePerson,
  authorize,
  hasRight,
  makerOf,
  type Caller,
  type Maker,
} from '../access/caller.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { Promotion } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import { applyJudgement, close, judged, recheckPending } from './judgement.ts';
import { approvalsOf, completeIfReady, getPromotion, type PromotionAddress } from './promotions.ts';

export interface ReviewRequest extends PromotionAddress {
  comment?: string | null | undefined;
}

const ended = ({ number, status }: Promotion): CredenceError =>
  conflict(`Promotion ${number} is ${status.toLowerCase()}, and no longer awaits a decision.`);

/** Why the caller is too close to a promotion to approve it, if they are. */
async function conflictOfInterest(
  caller: Caller,
  promotion: Promotion,
): Promise<string | undefined> {
  const reviewer = makerOf(caller);
  const author = await caller.registry.db.run.findFirstOrThrow({
    where: { madeVersion: { id: promotion.versionId! } },
  });
  const deeds: [Maker, string][] = [
    [author, `made ${promotion.reference}`],
    [promotion, 'asked for this promotion'],
  ];
  const [other, deed] = deeds.find(([each]) => areSamePerson(reviewer, each)) ?? [];
  const who =
    reviewer.createdById === other?.createdById
      ? 'You'
      : 'You, or a key that counts as the same person,';
  return deed && `${who} ${deed}, so someone else must approve it.`;
}

const APPROVED = 'You have already approved it.';

const hasApproved = async (
  tx: Transaction,
  caller: Caller,
  promotion: Promotion,
): Promise<boolean> =>
  (await approvalsOf(tx, promotion)).some((each) => areSamePerson(each, makerOf(caller)));

/** Null if a promotion, which the caller has already been given, awaits their approval. */
export async function whyNotApprove(caller: Caller, promotion: Promotion): Promise<string | null> {
  if (promotion.status !== 'PENDING') return ended(promotion).message;
  if (!hasRight(caller, promotion.projectId, 'review'))
    return 'Only a reviewer or an admin can approve it.';
  return (
    (await conflictOfInterest(caller, promotion)) ??
    ((await hasApproved(caller.registry.db, caller, promotion)) ? APPROVED : null)
  );
}

/** @param request Its `revision` is the one that the reviewer saw. By default, the one at the start of this call. */
export async function approvePromotion(
  caller: Caller,
  request: ReviewRequest & { revision?: number | null | undefined },
): Promise<Promotion> {
  const { version, ...seen } = await getPromotion(caller, request, 'review');
  const comment = optionalText(request.comment, 'A comment');
  if (seen.status !== 'PENDING') throw ended(seen);
  const revision = request.revision ?? seen.revision;
  if (revision !== seen.revision)
    throw conflict(
      'The policy or the holder has changed since you looked. Read the new results first.',
    );
  const reviewer = makerOf(caller);
  const interest = await conflictOfInterest(caller, seen);
  if (interest) throw forbidden(interest);

  const promotion = await judged(caller, version!, seen.alias, async (it, judgement) => {
    const current = await applyJudgement(it, seen.id, judgement);
    if (current.status === 'REJECTED') throw ended(current);
    if (current.status !== 'PENDING') return current;
    if (await hasApproved(it.tx, caller, current)) throw conflict(APPROVED);
    await it.tx.review.create({
      data: { promotionId: seen.id, revision, approves: true, comment, ...reviewer },
    });
    const details = {
      promotion: seen.number,
      alias: seen.alias,
      comment,
      lapsed: revision !== current.revision,
    };
    await it.record('promotion.approve', seen.reference, details);
    return completeIfReady(it, current, version!);
  });
  if (promotion.status === 'PROMOTED')
    await recheckPending(caller, seen.projectId, seen.alias, seen.modelId);
  return promotion;
}

async function stillPending({ tx }: Change, { id }: Promotion): Promise<Promotion> {
  const promotion = await tx.promotion.findUniqueOrThrow({ where: { id } });
  if (promotion.status !== 'PENDING') throw ended(promotion);
  return promotion;
}

export async function rejectPromotion(caller: Caller, request: ReviewRequest): Promise<Promotion> {
  const seen = await getPromotion(caller, request, 'review');
  const comment = optionalText(request.comment, 'A comment');
  return changeAs(caller, seen.projectId, async (it) => {
    const { id: promotionId, revision } = await stillPending(it, seen);
    await it.tx.review.create({
      data: { promotionId, revision, approves: false, comment, ...makerOf(caller) },
    });
    return close(it, seen, 'REJECTED', comment);
  });
}

/** By whoever asked for it, or by an admin. */
export async function withdrawPromotion(
  caller: Caller,
  request: ReviewRequest,
): Promise<Promotion> {
  const seen = await getPromotion(caller, request, 'write');
  if (seen.createdById !== caller.user.id) authorize(caller, request.project, 'administer');
  const comment = optionalText(request.comment, 'A comment');
  return changeAs(caller, seen.projectId, async (it) =>
    close(it, await stillPending(it, seen), 'WITHDRAWN', comment),
  );
}
