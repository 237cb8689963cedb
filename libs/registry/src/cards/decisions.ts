import { gateResult } from '@credence/contracts';

import { handleOf } from '../access/members.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import type { Transaction } from '../storage/database.ts';
import { list, section, table } from './markdown.ts';

export const when = (time: Date): string =>
  `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export const nameOf = async (tx: Transaction, id: string): Promise<string> =>
  handleOf(await tx.user.findUniqueOrThrow({ where: { id } }));

export async function decisions(
  tx: Transaction,
  { id: versionId, modelId }: NamedModelVersion,
): Promise<string> {
  const order = { orderBy: { createdAt: 'asc' } } as const;
  const blocks: string[] = [];
  const reviews = { ...order, include: { createdBy: true } };
  for (const promotion of await tx.promotion.findMany({
    where: { versionId },
    include: { reviews },
    ...order,
  })) {
    const { number, alias, status, createdAt, createdById, override, comment } = promotion;
    const said = (text: string | null): string => (text ? `: ${text}` : '.');
    const events = [
      `Requested on ${when(createdAt)} by ${await nameOf(tx, createdById)}${said(comment)}`,
      ...promotion.reviews.map(
        (review) =>
          `${review.approves ? 'Approved' : 'Rejected'} on ${when(review.createdAt)} by ${handleOf(review.createdBy)}${review.revision === promotion.revision ? '' : ' (lapsed)'}${said(review.comment)}`,
      ),
      ...(override ? [`An admin set the gates and approvals aside${said(override)}`] : []),
    ];
    const gates = gateResult
      .array()
      .parse(promotion.gates)
      .map(({ rule, passed, finding }) => [rule, passed ? 'passed' : 'FAILED', finding]);
    blocks.push(
      section(
        3,
        `Promotion ${number}, to ${alias}: ${status.toLowerCase()}`,
        list(events),
        table(['Gate', 'Result', 'Finding'], gates),
      ),
    );
  }
  const moves = await tx.aliasMove.findMany({ where: { modelId }, ...order });
  const tenures = moves.flatMap(({ alias, createdAt, versionId: held }, i) => {
    const next = moves.slice(i + 1).find((move) => move.alias === alias);
    return held === versionId
      ? [[alias, when(createdAt), next ? when(next.createdAt) : 'now']]
      : [];
  });
  const comments: string[] = [];
  for (const { text, createdById, createdAt } of await tx.comment.findMany({
    where: { versionId },
    ...order,
  }))
    comments.push(`${await nameOf(tx, createdById)}, ${when(createdAt)}: ${text}`);
  return section(
    2,
    'Governance',
    table(['Alias', 'From', 'Until'], tenures),
    ...blocks,
    section(3, 'Comments', list(comments)),
  );
}
