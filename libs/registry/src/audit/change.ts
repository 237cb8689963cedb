import type { Caller } from '../access/caller.ts';
import type { AuditEvent, Prisma } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import type { Action } from './actions.ts';

export interface Actor {
  projectId: string;
  userId: string;
  keyId?: string | undefined;
}

/**
 * A transaction that holds its project's lock. A project's changes therefore have one order, which is
 * its log's, and what one of them reads stays true until it commits.
 */
export interface Change extends Actor {
  registry: Registry;
  tx: Transaction;
  /** Writes an audit event, which stands or falls with the change, and tells the webhooks. */
  record: (
    action: Action,
    subject: string,
    details?: Prisma.InputJsonObject,
  ) => Promise<AuditEvent>;
}

export async function changeIn(registry: Registry, tx: Transaction, actor: Actor): Promise<Change> {
  const { projectId, userId: actorId, keyId } = actor;
  await tx.$executeRaw`SELECT FROM "Project" WHERE id = ${projectId} FOR NO KEY UPDATE`;
  const record: Change['record'] = async (action, subject, details = {}) => {
    const event = await tx.auditEvent.create({
      data: { projectId, actorId, keyId, action, subject, details },
    });
    const webhooks = await tx.webhook.findMany({
      where: { projectId, OR: [{ actions: { isEmpty: true } }, { actions: { has: action } }] },
    });
    for (const { id: webhookId } of webhooks) {
      const { id } = await tx.delivery.create({ data: { webhookId, eventId: event.id } });
      await registry.queue.enqueueDelivery(tx, id);
    }
    return event;
  };
  return { ...actor, registry, tx, record };
}

export const change = <T>(
  registry: Registry,
  actor: Actor,
  work: (it: Change) => Promise<T>,
): Promise<T> => registry.db.$transaction(async (tx) => work(await changeIn(registry, tx, actor)));

export const changeAs = <T>(
  { registry, user, key }: Caller,
  projectId: string,
  work: (it: Change) => Promise<T>,
): Promise<T> => change(registry, { projectId, userId: user.id, keyId: key?.id }, work);
