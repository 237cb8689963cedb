import {
  DEFAULT_OPERATING_POINT,
  EVERY_MODEL,
  policyRules,
  type PolicyRules,
} from '@credence/contracts';

import type { Policy } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';

const ALWAYS_PROTECTED = 'production';

export const DEFAULT_RULES: PolicyRules = {
  dataset: null,
  split: 'test',
  ood: [],
  gates: [],
  approvals: 1,
  allowSelfReported: false,
  operatingPoint: { ...DEFAULT_OPERATING_POINT, targetError: null },
};

export interface PolicyInForce {
  model: string;
  alias: string;
  rules: PolicyRules;
  /** Null for the default. */
  revision: Policy | null;
}

/** A model's own policy, or else the project's, or else the default. Null if the alias is not protected. */
export async function policyInForce(
  tx: Transaction,
  projectId: string,
  model: string,
  alias: string,
): Promise<PolicyInForce | null> {
  for (const scope of new Set([model, EVERY_MODEL])) {
    const revision = await tx.policy.findFirst({
      where: { projectId, alias, model: scope },
      orderBy: { sequence: 'desc' },
    });
    if (revision?.rules)
      return { model: scope, alias, rules: policyRules.parse(revision.rules), revision };
  }
  return alias === ALWAYS_PROTECTED
    ? { model: EVERY_MODEL, alias, rules: DEFAULT_RULES, revision: null }
    : null;
}

/** One for each model and alias that has its own. */
export async function policiesInForce(
  tx: Transaction,
  projectId: string,
): Promise<PolicyInForce[]> {
  const slots = await tx.policy.groupBy({ by: ['model', 'alias'], where: { projectId } });
  const found = new Map<string, PolicyInForce>();
  for (const { model, alias } of [{ model: EVERY_MODEL, alias: ALWAYS_PROTECTED }, ...slots]) {
    const policy = await policyInForce(tx, projectId, model, alias);
    if (policy) found.set(`${policy.model}@${alias}`, policy);
  }
  return [...found.keys()].toSorted().map((slot) => found.get(slot)!);
}
