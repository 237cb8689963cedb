import type { PolicyFactsFragment } from '@credence/client';
import { formatPercent } from '@credence/contracts';

import { factsTable, when } from './output.ts';

export function policyText({ model, alias, rules, revision }: PolicyFactsFragment): string {
  const { dataset, split, ood, gates, approvals, allowSelfReported, operatingPoint } = rules;
  const { falseAlarmRate, alpha, targetError } = operatingPoint;
  const pinned = ({ reference, sha256 }: (typeof ood)[number]): string =>
    `${reference} (${sha256.slice(0, 12)})`;
  return factsTable(`The policy for ${alias} of ${model === '*' ? 'every model' : model}`, {
    Evidence: dataset
      ? `${pinned(dataset)}, ${split === 'all' ? 'every split' : 'test split'}`
      : 'any evaluation',
    'OOD sets': ood.map(pinned),
    Gates: gates.map(({ rule }) => rule),
    Approvals: String(approvals),
    'Self-reported': allowSelfReported ? 'allowed' : 'refused',
    Rates: `${formatPercent(falseAlarmRate)} false alarms, ${formatPercent(1 - alpha)} coverage${targetError === null ? '' : `, abstaining to ${formatPercent(targetError)} errors`}`,
    Set: revision ? `${when(revision.createdAt)} by ${revision.createdBy.handle}` : 'by default',
    Reason: revision?.reason,
  });
}
