import { randomBytes } from 'node:crypto';

import { badInput, notFound, pastLimit, quote } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { ACTIONS } from '../audit/actions.ts';
import { changeAs } from '../audit/change.ts';
import type { Delivery, Webhook } from '../generated/client.ts';
import { checkTarget } from './targets.ts';

const MOST_WEBHOOKS = 20;

export interface WebhookRequest {
  project: string;
  url: string;
  /** Empty means every action. */
  actions: string[];
  allowPrivate: boolean;
}

export function createWebhook(
  caller: Caller,
  { project, url, actions, allowPrivate }: WebhookRequest,
): Promise<Webhook> {
  const projectId = authorize(caller, project, 'administer');
  const { href, origin } = checkTarget(url, allowPrivate);
  const unknown = actions.find((action) => !(ACTIONS as readonly string[]).includes(action));
  if (unknown !== undefined)
    throw badInput(`There is no action ${quote(unknown)}. There are: ${ACTIONS.join(', ')}.`);
  return changeAs(caller, projectId, async ({ tx, record }) => {
    if ((await tx.webhook.count({ where: { projectId } })) >= MOST_WEBHOOKS)
      throw pastLimit('The project', MOST_WEBHOOKS, 'webhooks');
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const webhook = await tx.webhook.create({
      data: { projectId, url: href, secret, actions, allowPrivate },
    });
    // The rest of a URL is often a secret, and reviewers read the log.
    await record('webhook.create', webhook.id, { origin, actions, allowPrivate });
    return webhook;
  });
}

export const listWebhooks = (caller: Caller, project: string): Promise<Webhook[]> =>
  caller.registry.db.webhook.findMany({
    where: { projectId: authorize(caller, project, 'administer') },
    orderBy: { id: 'asc' },
  });

/** For a webhook that the caller has already been given. */
export const recentDeliveries = ({ registry }: Caller, { id }: Webhook): Promise<Delivery[]> =>
  registry.db.delivery.findMany({
    where: { webhookId: id },
    include: { event: true },
    orderBy: { createdAt: 'desc' },
    take: 20,
  });

export function deleteWebhook(caller: Caller, project: string, id: string): Promise<string> {
  const projectId = authorize(caller, project, 'administer');
  return changeAs(caller, projectId, async ({ tx, record }) => {
    const { count } = await tx.webhook.deleteMany({ where: { id, projectId } });
    if (count === 0) throw notFound(`The project has no webhook ${quote(id)}.`);
    await record('webhook.delete', id);
    return id;
  });
}
