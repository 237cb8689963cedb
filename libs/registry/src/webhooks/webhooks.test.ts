import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

import { expect, test } from 'vitest';

import { refusal } from '../../../../test/support/governance.ts';
import { member, registry } from '../../../../test/support/registry.ts';
import {
  createServiceAccount,
  createWebhook,
  invite,
  recentDeliveries,
  startUpkeep,
} from '../index.ts';
import { deliver } from './deliver.ts';
import { checkedLookup, checkTarget } from './targets.ts';

const admin = await member();
const { project } = admin;

// These call the rule alone. Nothing is sent, and no name is looked up.
const PRIVATE = [
  '127.0.0.1',
  'localhost',
  'a.localhost.',
  '2130706433',
  '0x7f.1',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '100.64.0.1',
  '[::1]',
  '[::ffff:127.0.0.1]',
  '[fd00::1]',
];
const RESERVED = [
  '169.254.169.254',
  '[::ffff:169.254.169.254]',
  '[fd00:ec2::254]',
  '[fe80::1]',
  '0.0.0.0',
  '[::]',
  '224.0.0.1',
  '[64:ff9b::a00:1]',
];

test.each(PRIVATE)('%s is refused unless an admin allows it', (host) => {
  expect(() => checkTarget(`http://${host}/`, false)).toThrow('private or loopback');
  expect(checkTarget(`http://${host}/`, true).protocol).toBe('http:');
});

test.each(RESERVED)('%s is always refused', (host) => {
  expect(() => checkTarget(`http://${host}/`, true)).toThrow('reserved');
});

test('a name is refused if any of its addresses is', async () => {
  const errorFor = (...addresses) =>
    new Promise((resolve) => {
      const lookup = (_name, _options, done) =>
        done(
          null,
          addresses.map((address) => ({ address })),
        );
      checkedLookup(false, lookup)('hook.invalid', { all: true }, resolve);
    });
  expect(await errorFor('8.8.8.8')).toBeNull();
  expect((await errorFor('8.8.8.8', '10.0.0.1')).message).toContain('10.0.0.1 is a private');
});

test.each([
  [{ url: 'file:///etc/passwd' }, 'not an http or https URL'],
  [{ url: 'http://127.0.0.1/' }, '--allow-private'],
  [{ url: 'https://hook.invalid/', actions: ['alias.moved'] }, 'There is no action "alias.moved"'],
])('%j makes no webhook', async (request, message) => {
  expect(
    await refusal(() =>
      createWebhook(admin, { project, actions: [], allowPrivate: false, ...request }),
    ),
  ).toContain(message);
});

test('a delivery is signed, follows no redirect, and is tried again with the same id', async () => {
  const received = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      received.push({ path: request.url, headers: request.headers, body });
      return response
        .writeHead(received.length === 1 ? 307 : 204, { location: '/elsewhere' })
        .end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  using _close = { [Symbol.dispose]: () => server.close() };
  using _upkeep = await startUpkeep(registry);
  const url = `http://127.0.0.1:${server.address().port}/hook?token=hidden`;
  const webhook = await createWebhook(admin, {
    project,
    url,
    actions: ['member.add'],
    allowPrivate: true,
  });
  await invite(admin, { project, email: 'other@example.invalid', role: 'VIEWER' });
  await createServiceAccount(admin, { project, name: 'ci', role: 'VIEWER' });

  await expect
    .poll(() => recentDeliveries(admin, webhook), { timeout: 30_000 })
    .toMatchObject([{ attempts: 2, error: null }]);
  const key = Buffer.from(webhook.secret.slice('whsec_'.length), 'base64');
  for (const { path, headers, body } of received) {
    const signed = `${received[0].headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect([path, headers['webhook-signature']]).toEqual([
      '/hook?token=hidden',
      `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
    ]);
    expect(JSON.parse(body)).toMatchObject({
      type: 'member.add',
      data: { project, subject: 'ci', actor: admin.user.email },
    });
  }
  expect(JSON.stringify(await registry.db.auditEvent.findMany())).not.toMatch(/hidden|whsec/);
});

test('an answer whose body is malformed counts by its status, and stops nothing', async () => {
  await using server = createServer(({ socket }) =>
    socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nthanks'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const owner = await member();
  const webhook = await createWebhook(owner, {
    project: owner.project,
    url: `http://127.0.0.1:${server.address().port}/`,
    actions: [],
    allowPrivate: true,
  });
  await deliver(registry, (await recentDeliveries(owner, webhook))[0].id);
  expect(await recentDeliveries(owner, webhook)).toMatchObject([
    { error: null, deliveredAt: expect.any(Date) },
  ]);
});
