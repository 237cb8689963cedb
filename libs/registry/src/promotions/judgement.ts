import type { PolicyRules } from '@credence/contracts';

import type { Caller } from '../access/caller.ts';
import { lastMove, type FullMove, type Slot } from '../aliases/moves.ts';
import { changeAs, type Change } from '../audit/change.ts';
import type { Promotion } from '../generated/client.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import { policyInForce, type PolicyInForce } from '../policies/in-force.ts';
import type { Transaction } from '../storage/database.ts';
import { applyRules, type Verdict } from './verdict.ts';

/** A version as it stands against the present policy and holder. */
export interface Judgement {
  /** The move that made the holder. */
  last: FullMove | null;
  /** What a promotion stores of it. Null if the alias is not protected. */
  checked: (Verdict & { rules: PolicyRules; holder: string | null }) | null;
}

const standingOf = async (
  tx: Transaction,
  slot: Slot,
): Promise<[PolicyInForce | null, FullMove | null]> => [
  await policyInForce(tx, slot.model.projectId, slot.model.name, slot.alias),
  await lastMove(tx, slot),
];

/**
 * Gates take time, so they are checked outside the lock. If the policy or the holder changes meanwhile,
 * they are checked again, so `act` always sees a judgement that is true.
 */
export async function judged<T>(
  caller: Caller,
  version: NamedModelVersion,
  alias: string,
  act: (it: Change, judgement: Judgement) => Promise<T>,
): Promise<T> {
  const { registry } = caller;
  const slot = { model: version.model, alias };
  for (;;) {
    const [policy, last] = await standingOf(registry.db, slot);
    const holder = last?.version ?? null;
    const checked = policy && {
      ...(await applyRules(registry, policy.rules, version, holder)),
      rules: policy.rules,
      holder: holder && referenceOf(holder),
    };
    const done = await changeAs(caller, version.model.projectId, async (it) => {
      const [policyNow, lastNow] = await standingOf(it.tx, slot);
      const unchanged =
        !policyNow === !policy &&
        policyNow?.revision?.id === policy?.revision?.id &&
        lastNow?.id === last?.id;
      return unchanged && { result: await act(it, { last, checked }) };
    });
    if (done) return done.result;
  }
}

export async function close(
  { tx, record }: Change,
  { id, number, reference, alias }: Promotion,
  status: 'BLOCKED' | 'REJECTED' | 'WITHDRAWN',
  reason: string | null,
): Promise<Promotion> {
  const verb = ({ BLOCKED: 'block', REJECTED: 'reject', WITHDRAWN: 'withdraw' } as const)[status];
  await record(`promotion.${verb}`, reference, { promotion: number, alias, reason });
  return tx.promotion.update({ where: { id }, data: { status, decidedAt: new Date() } });
}

/** Stores a judgement in a promotion that is pending, and ends one that it rules out. */
export async function applyJudgement(
  it: Change,
  id: string,
  { last, checked }: Judgement,
): Promise<Promotion> {
  const current = await it.tx.promotion.findUniqueOrThrow({ where: { id } });
  if (current.status !== 'PENDING') return current;
  if (!checked) return close(it, current, 'WITHDRAWN', 'The alias is no longer protected.');
  if (last?.promotion && last.versionId === current.versionId)
    return close(it, current, 'WITHDRAWN', 'The version already holds the alias.');
  const promotion = await it.tx.promotion.update({ where: { id }, data: checked });
  const failures = checked.gates.filter(({ passed }) => !passed);
  if (failures.length === 0 || promotion.override !== null) return promotion;
  return close(
    it,
    promotion,
    'BLOCKED',
    failures.map(({ rule, finding }) => `${rule}: ${finding}`).join('\n'),
  );
}

/** Brings what reviewers see up to date after a change. An approval checks again anyway. */
export async function recheckPending(
  caller: Caller,
  projectId: string,
  alias: string,
  modelId?: string,
): Promise<void> {
  const { db, report } = caller.registry;
  const pending = await db.promotion.findMany({
    where: { projectId, alias, modelId, status: 'PENDING' },
    include: { version: { include: { model: true } } },
  });
  for (const { id, version } of pending)
    await judged(caller, version!, alias, (it, judgement) =>
      applyJudgement(it, id, judgement),
    ).catch(report);
}
