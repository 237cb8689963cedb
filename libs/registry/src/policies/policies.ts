import { isDeepStrictEqual } from 'node:util';

import {
  badInput,
  checkAlias,
  checkName,
  checkText,
  EVERY_MODEL,
  notFound,
  optionalText,
  type PolicyRules,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { SlotRequest } from '../aliases/aliases.ts';
import { changeAs, type Change } from '../audit/change.ts';
import { Prisma } from '../generated/client.ts';
import { recheckPending } from '../promotions/judgement.ts';
import { lapse } from '../promotions/lapse.ts';
import { DEFAULT_RULES, policiesInForce, policyInForce, type PolicyInForce } from './in-force.ts';
import { rulesWith, type RuleChanges } from './rules.ts';

/** The model need not exist yet, so that its first version is already governed. */
const scopeOf = ({ model, alias }: SlotRequest): [model: string, alias: string] => [
  model === EVERY_MODEL ? model : checkName(model),
  checkAlias(alias),
];

export const getPolicy = (caller: Caller, request: SlotRequest): Promise<PolicyInForce | null> =>
  policyInForce(
    caller.registry.db,
    authorize(caller, request.project, 'read'),
    ...scopeOf(request),
  );

export const listPolicies = (caller: Caller, project: string): Promise<PolicyInForce[]> =>
  policiesInForce(caller.registry.db, authorize(caller, project, 'read'));

/** Protects an alias, or changes its policy. What is not given stays as it is. */
export async function setPolicy(
  caller: Caller,
  request: SlotRequest & RuleChanges & { reason?: string | null | undefined },
): Promise<PolicyInForce> {
  const projectId = authorize(caller, request.project, 'administer');
  const [model, alias] = scopeOf(request);
  const reason = optionalText(request.reason, 'A reason');
  const policy = await changeAs(caller, projectId, async (it) => {
    const before = await policyInForce(it.tx, projectId, model, alias);
    const rules = await rulesWith(it, before?.rules ?? DEFAULT_RULES, request);
    if (before?.model === model && isDeepStrictEqual(before.rules, rules)) return before;
    if (rules.approvals === 0 && !reason)
      throw badInput(
        'A policy that asks for no approval needs a reason, which goes on record. Give --reason.',
      );
    return (await revise(it, model, alias, rules, reason))!;
  });
  await recheckPending(caller, projectId, alias);
  return policy;
}

/** Returns the policy that is then in force, if any is. */
export async function removePolicy(
  caller: Caller,
  request: SlotRequest & { reason: string },
): Promise<PolicyInForce | null> {
  const projectId = authorize(caller, request.project, 'administer');
  const [model, alias] = scopeOf(request);
  const reason = checkText(request.reason, 'A reason');
  const policy = await changeAs(caller, projectId, async (it) => {
    if ((await policyInForce(it.tx, projectId, model, alias))?.revision?.model !== model)
      throw notFound(`${model}@${alias} has no policy of its own.`);
    return revise(it, model, alias, null, reason);
  });
  await recheckPending(caller, projectId, alias);
  return policy;
}

async function revise(
  it: Change,
  model: string,
  alias: string,
  rules: PolicyRules | null,
  reason: string | null,
): Promise<PolicyInForce | null> {
  const { tx, projectId, userId: createdById } = it;
  const waiting = await tx.model.findMany({
    where: { projectId, promotions: { some: { alias, status: 'PENDING' } } },
  });
  const inForce = async (name: string): Promise<string | undefined> =>
    (await policyInForce(tx, projectId, name, alias))?.revision?.id;
  const before = new Map<string, string | undefined>();
  for (const { name } of waiting) before.set(name, await inForce(name));

  const { sequence } = await it.record(
    rules ? 'policy.set' : 'policy.remove',
    `${model}@${alias}`,
    {
      rules: rules ?? undefined,
      reason,
    },
  );
  const pinned = [rules?.dataset ?? [], rules?.ood ?? []].flat().map(({ id }) => ({ id }));
  const made = { reason, createdById, sequence, datasets: { connect: pinned } };
  await tx.policy.create({
    data: { projectId, model, alias, rules: rules ?? Prisma.DbNull, ...made },
  });
  for (const { id: modelId, name } of waiting)
    if ((await inForce(name)) !== before.get(name)) await lapse(it, { modelId, alias }, 'policy');
  return policyInForce(tx, projectId, model, alias);
}
