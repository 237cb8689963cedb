import {
  badInput,
  LIMITS,
  type EvaluatedSplit,
  type Gate,
  type Pinned,
  type PolicyRules,
} from '@credence/contracts';

import type { Change } from '../audit/change.ts';
import { asStoredTable, datasetReferenceOf, findDatasetVersion } from '../datasets/versions.ts';
import { checkRates, checkShare } from '../evaluations/rates.ts';
import type { Filter } from '../paging.ts';
import { checkNotArchived } from '../references.ts';
import { checkGate } from './gates.ts';

const MOST_APPROVALS = 20;

/** Null, or no value, keeps what there is. */
export type RuleChanges = NonNullable<
  Filter<{
    dataset: string;
    split: EvaluatedSplit;
    ood: string[];
    gates: (Pick<Gate, 'kind'> & Partial<Gate>)[];
    /** Whether the gates and OOD sets take the place of those there are, and are not added to them. */
    replace: boolean;
    approvals: number;
    allowSelfReported: boolean;
    falseAlarmRate: number;
    alpha: number;
    /** 0 removes it. */
    targetError: number;
  }>
>;

/** Some rules with changes made, and all checked. */
export async function rulesWith(
  { tx, projectId }: Change,
  before: PolicyRules,
  changes: RuleChanges,
): Promise<PolicyRules> {
  const pin = async (reference: string): Promise<Pinned> => {
    const found = await findDatasetVersion(tx, projectId, reference);
    checkNotArchived(reference, found);
    return { id: found.id, reference: datasetReferenceOf(found), sha256: found.sha256 };
  };
  const dataset = changes.dataset ? await pin(changes.dataset) : before.dataset;
  const kept = changes.replace ? { ood: [], gates: [] } : before;
  const gates = [...kept.gates, ...(changes.gates ?? [])];
  if (kept.ood.length + (changes.ood?.length ?? 0) > LIMITS.oodSets || gates.length > LIMITS.gates)
    throw badInput(`A policy has at most ${LIMITS.oodSets} OOD sets and ${LIMITS.gates} gates.`);
  const ood = new Map(kept.ood.map((each) => [each.id, each]));
  for (const reference of changes.ood ?? []) {
    const pinned = await pin(reference);
    ood.set(pinned.id, pinned);
  }

  const approvals = changes.approvals ?? before.approvals;
  if (approvals < 0 || approvals > MOST_APPROVALS)
    throw badInput(`A policy asks for 0 to ${MOST_APPROVALS} approvals.`);
  const point = before.operatingPoint;
  const targetError = (changes.targetError ?? point.targetError) || null;
  if (targetError !== null) checkShare('The target error', targetError);
  const rules = {
    dataset,
    split: changes.split ?? before.split,
    ood: [...ood.values()],
    gates: [],
    approvals,
    allowSelfReported: changes.allowSelfReported ?? before.allowSelfReported,
    operatingPoint: {
      ...checkRates({
        falseAlarmRate: changes.falseAlarmRate ?? point.falseAlarmRate,
        alpha: changes.alpha ?? point.alpha,
      }),
      targetError,
    },
  };
  if (!dataset) {
    if (gates.length + ood.size === 0 && targetError === null) return rules;
    throw badInput(
      'Gates need a pinned dataset, or a version could choose the rows that judge it. Give --dataset.',
    );
  }
  if (ood.has(dataset.id))
    throw badInput(`${dataset.reference} cannot be both the evaluation data and an OOD set.`);
  const table = asStoredTable(await findDatasetVersion(tx, projectId, dataset.reference));
  const checked = gates.map((each) => checkGate(each, table, rules.ood));
  return { ...rules, gates: [...new Map(checked.map((each) => [subjectOf(each), each])).values()] };
}

/** A new gate takes the place of one that limits the same thing. */
const subjectOf = ({ kind, metric, ood, by, atLeast, atMost }: Gate): string =>
  JSON.stringify([kind, metric, ood, by, atLeast === null, atMost === null]);
