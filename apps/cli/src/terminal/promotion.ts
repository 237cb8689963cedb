import type { MoveFactsFragment, PromotionFactsFragment } from '@credence/client';
import { plural } from '@credence/contracts';

import { table, when } from './output.ts';

export const approvalsOf = ({ reviews }: PromotionFactsFragment): number =>
  reviews.filter(({ counts }) => counts).length;

function outcomeOf(promotion: PromotionFactsFragment): string {
  const { number, status, reference, alias, rules, gates } = promotion;
  const failures = plural(gates.filter(({ passed }) => !passed).length, 'gate');
  return {
    PROMOTED: `${reference} was promoted to ${alias}.`,
    BLOCKED: `Blocked by ${failures}.`,
    PENDING: `It has ${approvalsOf(promotion)} of ${plural(rules.approvals, 'approval')}. A reviewer gives one with "credence approve ${number}".`,
    REJECTED: 'It was rejected.',
    WITHDRAWN: 'It was withdrawn.',
  }[status];
}

export function promotionText(promotion: PromotionFactsFragment): string {
  const {
    number,
    reference,
    alias,
    holder,
    gates,
    reviews,
    createdAt,
    createdBy,
    comment,
    override,
  } = promotion;
  const events = [
    [`  ${when(createdAt)}`, `requested by ${createdBy.handle}`, comment ?? ''],
    ...reviews.map((review) => [
      `  ${when(review.createdAt)}`,
      `${review.approves ? 'approved' : 'rejected'} by ${review.createdBy.handle}${review.approves && !review.counts ? ' (lapsed)' : ''}`,
      review.comment ?? '',
    ]),
    ...(override ? [[`  ${when(promotion.decidedAt!)}`, 'overridden by an admin', override]] : []),
  ];
  return [
    `Promotion ${number}: ${reference} to ${alias}${holder ? `, in place of ${holder}` : ''}`,
    table(
      gates.flatMap(({ rule, passed, finding }) => [
        [passed ? '  passed' : '  FAILED', rule],
        ['', `  ${finding}`],
      ]),
    ),
    table(events),
    outcomeOf(promotion),
  ].join('\n\n');
}

export const approversOf = ({ promotion }: MoveFactsFragment): string[] =>
  promotion?.reviews.flatMap(({ counts, createdBy }) => (counts ? createdBy.handle : [])) ?? [];

function howOf(move: MoveFactsFragment): string {
  const { kind, promotion, createdBy } = move;
  if (kind !== 'PROMOTE')
    return `${{ SET: 'set', REMOVE: 'removed', ROLLBACK: 'rolled back' }[kind]} by ${createdBy.handle}`;
  const approvers = approversOf(move).join(', ');
  const approval = approvers ? `approved by ${approvers}` : 'with no approval';
  return `promotion ${promotion!.number}, ${promotion!.override ? `overridden by ${createdBy.handle}` : approval}`;
}

export const moveCells = (move: MoveFactsFragment): string[] => [
  when(move.createdAt),
  move.alias,
  move.version?.reference ?? '–',
  howOf(move),
  move.reason ?? '',
];
