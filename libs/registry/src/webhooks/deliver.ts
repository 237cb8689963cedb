import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';

import { messageOf } from '@credence/contracts';

import { handleOf } from '../access/members.ts';
import type { Webhook } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import { checkedLookup, checkTarget } from './targets.ts';

const TIMEOUT_MS = 10_000;

/** Makes one attempt, and throws if the queue should make another. */
export async function deliver({ db }: Registry, id: string): Promise<void> {
  const delivery = await db.delivery.findFirst({
    where: { id, deliveredAt: null },
    include: { webhook: true, event: { include: { actor: true, project: true } } },
  });
  if (!delivery) return;
  const { action, createdAt, project, sequence, actor, subject, details, hash } = delivery.event;
  const data = { project: project.name, sequence, actor: handleOf(actor), subject, details, hash };
  const body = JSON.stringify({ type: action, timestamp: createdAt, data });
  const error = await post(delivery.webhook, id, body).then(() => null, messageOf);
  await db.delivery.updateMany({
    where: { id },
    data: { attempts: { increment: 1 }, error, deliveredAt: error === null ? new Date() : null },
  });
  if (error !== null) throw new Error(error);
}

/** Signed as the Standard Webhooks specification says. It follows no redirect, and reads no answer. */
async function post(
  { url, secret, allowPrivate }: Webhook,
  id: string,
  body: string,
): Promise<void> {
  const target = checkTarget(url, allowPrivate);
  const timestamp = Math.floor(Date.now() / 1000);
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  const request = (target.protocol === 'https:' ? https : http).request(target, {
    method: 'POST',
    // A pooled socket would skip the lookup.
    agent: false,
    lookup: checkedLookup(allowPrivate),
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
  });
  const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
  response.destroy();
  const status = response.statusCode!;
  if (status < 200 || status > 299) throw new Error(`The target answered with status ${status}.`);
}
