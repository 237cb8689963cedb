import { badInput, checkAlias, optionalText, type CredenceError } from '@credence/contracts';

import { authorize, makerOf, type Caller } from '../access/caller.ts';
import { lastMove } from '../aliases/moves.ts';
import { queueMissing } from '../evaluations/missing.ts';
import type { Promotion, Run } from '../generated/client.ts';
import { getModelVersion, referenceOf } from '../models/versions.ts';
import { policyInForce } from '../policies/in-force.ts';
import { checkNotArchived } from '../references.ts';
import { applyJudgement, judged, recheckPending } from './judgement.ts';
import { completeIfReady } from './promotions.ts';

interface Target {
  project: string;
  version: string;
  alias: string;
}

export interface PromotionRequest extends Target {
  comment?: string | null | undefined;
  /** An admin's reason to set the gates and approvals aside. */
  override?: string | null | undefined;
}

const unprotected = (alias: string): CredenceError =>
  badInput(
    `The alias ${alias} has no policy, so there is nothing to check. Move it with "credence alias set", or protect it with "credence policy set".`,
  );

/** Asking again for what is pending or done gives the same promotion, so a pipeline can be run again. */
export async function requestPromotion(
  caller: Caller,
  request: PromotionRequest,
): Promise<Promotion> {
  const overrides = typeof request.override === 'string';
  const projectId = authorize(caller, request.project, overrides ? 'administer' : 'write');
  const alias = checkAlias(request.alias);
  const comment = optionalText(request.comment, 'A comment');
  const override = optionalText(request.override, "An override's reason");
  const version = await getModelVersion(caller, request.project, request.version);
  const { id: versionId, modelId } = version;
  const reference = referenceOf(version);

  const promotion = await judged(caller, version, alias, async (it, judgement) => {
    const { tx, record } = it;
    const { last, checked } = judgement;
    if (!checked) throw unprotected(alias);
    if (last?.promotion && last.versionId === versionId) return last.promotion;
    checkNotArchived(reference, await tx.modelVersion.findUnique({ where: { id: versionId } }));

    let pending = await tx.promotion.findFirst({ where: { versionId, alias, status: 'PENDING' } });
    if (!pending) {
      const { _max } = await tx.promotion.aggregate({
        where: { projectId },
        _max: { number: true },
      });
      const number = (_max.number ?? 0) + 1;
      await record('promotion.request', reference, { promotion: number, alias, comment });
      const address = { projectId, number, modelId, alias, versionId, reference };
      pending = await tx.promotion.create({
        data: { ...address, status: 'PENDING', comment, ...checked, ...makerOf(caller) },
      });
    }
    if (override !== null) {
      await record('promotion.override', reference, {
        promotion: pending.number,
        alias,
        reason: override,
      });
      await tx.promotion.update({ where: { id: pending.id }, data: { override } });
    }
    return completeIfReady(it, await applyJudgement(it, pending.id, judgement), version);
  });
  if (promotion.status === 'PROMOTED') await recheckPending(caller, projectId, alias, modelId);
  return promotion;
}

/** Queues what the policy needs of a version and of the holder. */
export async function evaluateForPromotion(caller: Caller, request: Target): Promise<Run[]> {
  const { project } = request;
  const projectId = authorize(caller, project, 'write');
  const { db } = caller.registry;
  const version = await getModelVersion(caller, project, request.version);
  const alias = checkAlias(request.alias);
  const policy = await policyInForce(db, projectId, version.model.name, alias);
  if (!policy) throw unprotected(alias);
  const { dataset, split, ood, gates, operatingPoint } = policy.rules;
  if (!dataset) return [];
  const holder = (await lastMove(db, { model: version.model, alias }))?.version;
  const needsHolder =
    holder && holder.id !== version.id && gates.some(({ kind }) => kind === 'NON_INFERIOR');
  return queueMissing(
    caller,
    needsHolder ? [version, holder] : [version],
    {
      project,
      dataset: dataset.reference,
      split,
      ood: ood.map(({ reference }) => reference),
      ...operatingPoint,
    },
    { withLadder: operatingPoint.targetError !== null },
  );
}
