import { Client } from '@credence/client';
import {
  changeMember,
  createKey,
  createReset,
  createServiceAccount,
  ensureFirstAdmin,
  invite,
  listAuditEvents,
  loadCaller,
  revokeKey,
} from '@credence/registry';
import { describe, expect, test } from 'vitest';

import { adminKey, keyHolder, post, postAuth, url } from '../../../../test/support/api.ts';
import { registry, submitDataset } from '../../../../test/support/registry.ts';

const admin = await keyHolder('ADMIN', 'default');
const viewerUser = await keyHolder('VIEWER', 'default');
const project = 'default';
const rolesOf = (key) =>
  new Client(url, key).request('{ viewer { memberships { role } } }', {}).then(
    ({ viewer }) => viewer.memberships.map(({ role }) => role),
    ({ code }) => code,
  );
const tokenFor = async (email, by = admin) =>
  (await invite(by, { project: by.project, email, role: 'REVIEWER' })).token;
const join = (newcomer) => new Client(url).join(newcomer);

test('the first admin has no password, and a key that is stored hashed and is not rationed', async () => {
  expect(await registry.db.account.count({ where: { user: { isOperator: true } } })).toBe(0);
  expect(JSON.stringify(await registry.db.apiKey.findMany())).not.toContain(adminKey);
  const first = new Client(url, adminKey);
  await Promise.all(
    Array.from({ length: 30 }, () => first.request('{ models { totalCount } }', {})),
  );
  const { projectCreate } = await first.request(
    'mutation { projectCreate(name: "made") { project { name } } }',
    {},
  );
  expect(projectCreate.project.name).toBe('made');
});

test('nobody can sign up, or ask for a link, without signing in', async () => {
  for (const path of [
    'sign-up/email',
    'sign-in/magic-link',
    'update-user',
    'link-social',
    'request-password-reset',
  ])
    expect((await post(`/auth/${path}`, '')).status).toBe(404);
});

test('a sign-in link works once, and its session only from our own origin', async () => {
  const { signInLinkCreate } = await viewerUser.client.request(
    'mutation { signInLinkCreate { url } }',
    {},
  );
  const open = async () =>
    (await fetch(signInLinkCreate.url, { redirect: 'manual' })).headers.getSetCookie().join();
  const cookie = await open();
  expect(cookie).toContain('HttpOnly');
  expect(await open()).toBe('');

  const viewer = (origin) =>
    post('/graphql', '{ viewer { user { name } } }', { cookie: cookie.split(';')[0], origin });
  expect(await (await viewer(url)).json()).toEqual({
    data: { viewer: { user: { name: 'VIEWER' } } },
  });
  expect((await viewer('http://127.0.0.1:1')).status).toBe(403);
});

test('a new admin key in the settings works, and a revoked one stays revoked', async () => {
  await ensureFirstAdmin(registry, 'another');
  expect(await rolesOf('another')).toContain('ADMIN');
  await registry.db.apiKey.updateMany({
    where: { name: 'first start' },
    data: { revokedAt: new Date() },
  });
  await ensureFirstAdmin(registry, 'another');
  expect(await rolesOf('another')).toBe('UNAUTHENTICATED');
});

describe('invitations', () => {
  test('work once, even when used twice at once, and are stored hashed', async () => {
    const token = await tokenFor('Once@Example.invalid');
    expect(JSON.stringify(await registry.db.invitation.findMany())).not.toContain(token);
    const tries = await Promise.allSettled([join({ token }), join({ token })]);
    const joined = tries.flatMap(({ value }) => value ?? []);
    expect(joined).toMatchObject([{ email: 'once@example.invalid' }]);
    expect(await rolesOf(joined[0].key)).toEqual(['REVIEWER']);
  });

  test('expire', async () => {
    const token = await tokenFor('late@example.invalid');
    await registry.db.invitation.updateMany({ data: { expiresAt: new Date() } });
    await expect(join({ token })).rejects.toThrow('has expired');
  });

  test('never open an account that exists, and work only for their own address', async () => {
    const stranger = await keyHolder();
    const token = await tokenFor(admin.user.email, stranger);
    const accept = ({ client }) =>
      client.request(`mutation { invitationAccept(token: "${token}") { member { role } } }`, {});
    await expect(join({ token })).rejects.toThrow('has an account');
    await expect(accept(viewerUser)).rejects.toThrow('That invitation is for');
    await accept(admin);
    expect((await rolesOf(admin.key)).toSorted()).toEqual(['ADMIN', 'REVIEWER']);
  });
});

describe('keys', () => {
  const make = (by, more = {}) => createKey(by, { project, name: 'k', days: 1, ...more });

  test('expire, are revoked at once, and never outrank their user', async () => {
    const user = await keyHolder('REVIEWER', project);
    const [expiring, revoked, kept] = [await make(user), await make(user), await make(user)];
    await registry.db.apiKey.update({
      where: { id: expiring.key.id },
      data: { expiresAt: new Date() },
    });
    await revokeKey(admin, project, revoked.key.id);
    await changeMember(admin, { project, member: user.user.email, role: 'VIEWER' });
    expect(
      await Promise.all([expiring, revoked, kept].map(({ secret }) => rolesOf(secret))),
    ).toEqual(['UNAUTHENTICATED', 'UNAUTHENTICATED', ['VIEWER']]);
    await expect(make(viewerUser, { role: 'ADMIN' })).rejects.toThrow('A key cannot be');
  });

  test("nobody makes another person's, revokes a stranger's, or revokes their last way in", async () => {
    await expect(make(admin, { serviceAccount: viewerUser.user.email })).rejects.toThrow(
      'is a person',
    );
    await expect(revokeKey(viewerUser, project, (await make(admin)).key.id)).rejects.toThrow(
      'There is no key',
    );
    const { id } = await registry.db.apiKey.findFirst({
      where: { userId: viewerUser.user.id, projectId: null },
    });
    await expect(revokeKey(viewerUser, project, id)).rejects.toThrow('your only way in');
  });

  test('an admin who leaves takes the keys and invitations that they made', async () => {
    const leaving = await keyHolder('ADMIN', project);
    await createServiceAccount(leaving, { project, name: 'ci', role: 'CONTRIBUTOR' });
    const [{ secret }, token] = [
      await make(leaving, { serviceAccount: 'ci' }),
      await tokenFor('friend@example.invalid', leaving),
    ];
    expect(await rolesOf(secret)).toEqual(['CONTRIBUTOR']);
    await changeMember(admin, { project, member: leaving.user.email, role: null });
    expect([await rolesOf(secret), await rolesOf(leaving.key)]).toEqual(['UNAUTHENTICATED', []]);
    await expect(join({ token })).rejects.toThrow('was revoked');
  });

  test('a subscription ends when its key is revoked', async () => {
    const { key, secret } = await make(admin);
    const { id } = await submitDataset(admin, 'watched');
    const watching = new Client(url, secret).waitForRun(
      id,
      () => void revokeKey(admin, project, key.id).catch(() => {}),
    );
    await expect(watching).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  });
});

test('a project keeps a person as its admin', async () => {
  const only = await keyHolder();
  await expect(
    changeMember(only, { project: only.project, member: only.user.email, role: 'VIEWER' }),
  ).rejects.toThrow('needs a person');
});

test('a password signs in, until ten tries have failed, however they are timed', async () => {
  const [email, password] = ['typed@example.invalid', 'a long enough password'];
  const token = await tokenFor(email);
  await expect(join({ token, password: 'short' })).rejects.toThrow('12 characters');
  expect(await join({ token, password })).toMatchObject({ key: null });
  const signIn = async (tried, as = email) =>
    (await postAuth('sign-in/email', { email: as, password: tried })).status;
  expect(await signIn(password)).toBe(200);
  const burst = await Promise.all(
    Array.from({ length: 14 }, (_, i) => signIn('wrong', i % 2 ? email : email.toUpperCase())),
  );
  expect(burst.toSorted((a, b) => a - b)).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
  expect(await signIn(password)).toBe(429);
  await registry.db.signInAttempts.updateMany({ data: { until: new Date(0) } });
  expect(await signIn(password)).toBe(200);
});

describe('signing in', async () => {
  const account = { email: 'browser@example.invalid', password: 'a long enough password' };
  await join({ token: await tokenFor(account.email), password: account.password });
  const signIn = (body, headers) =>
    fetch(`${url}/auth/sign-in/email`, { method: 'POST', body, headers });
  const fromPage = (origin) =>
    signIn(JSON.stringify(account), { 'content-type': 'application/json', origin, cookie: 'a=b' });

  test('takes no form, whose tries would not count against the account', async () => {
    const answer = await signIn(new URLSearchParams(account), { origin: url });
    expect([answer.status, answer.headers.getSetCookie()]).toEqual([400, []]);
  });

  test.each([
    ['its own address', url, 200],
    ['localhost', url.replace('127.0.0.1', 'localhost'), 200],
    ['another port', 'http://127.0.0.1:1', 403],
  ])('from a page at %s', async (_, origin, status) => {
    expect((await fromPage(origin)).status).toBe(status);
  });

  test('gives a session that use does not prolong', async () => {
    const cookie = (await fromPage(url)).headers.getSetCookie()[0].split(';')[0];
    const expiresAt = new Date(Date.now() + 3600_000);
    await registry.db.session.updateMany({ data: { expiresAt } });
    expect((await post('/graphql', '{ viewer { user { id } } }', { cookie })).status).toBe(200);
    expect(await registry.db.session.count({ where: { expiresAt: { gt: expiresAt } } })).toBe(0);
  });

  test('by a link opens a page whose address names versions', async () => {
    const path = '/compare/?versions=risk@1,risk%402&project=default';
    const { signInLinkCreate } = await viewerUser.client.request(
      `mutation { signInLinkCreate(path: "${path}") { url } }`,
      {},
    );
    const { headers } = await fetch(signInLinkCreate.url, { redirect: 'manual' });
    expect(headers.get('location')).toBe(url + path);
  });
});

describe('a reset', async () => {
  const { id } = await registry.db.user.findFirst({ where: { isOperator: true } });
  const operator = await loadCaller(registry, id);
  const resetOf = async ({ email }) => (await createReset(operator, email)).token;
  const signIn = (email, password) => postAuth('sign-in/email', { email, password });

  test('gives a new password once, ends the old ways in, and is on record in each project', async () => {
    const person = await keyHolder('REVIEWER', project);
    const { email } = person.user;
    const other = await keyHolder();
    await tokenFor(email, other);
    const scoped = await createKey(person, { project, name: 'k', days: 1 });
    const { key } = await join({ token: await resetOf(person.user) });
    expect([await rolesOf(person.key), await rolesOf(key)]).toEqual([
      'UNAUTHENTICATED',
      ['REVIEWER', 'REVIEWER'],
    ]);
    const { signInLinkCreate: link } = await new Client(url, key).request(
      'mutation { signInLinkCreate { url } }',
      {},
    );

    await join({ token: await resetOf(person.user), password: 'the forgotten password' });
    const signedIn = await signIn(email, 'the forgotten password');
    const cookie = signedIn.headers.getSetCookie()[0].split(';')[0];
    await Promise.all(Array.from({ length: 10 }, () => signIn(email, 'a guess')));
    const newcomer = { token: await resetOf(person.user), password: 'the password after it' };
    const tries = await Promise.allSettled([join(newcomer), join(newcomer)]);
    expect(tries.flatMap(({ value }) => value ?? [])).toMatchObject([{ email, key: null }]);

    expect((await signIn(email, newcomer.password)).status).toBe(200);
    expect((await signIn(email, 'the forgotten password')).status).toBe(401);
    expect((await post('/graphql', '{ viewer { user { id } } }', { cookie })).status).toBe(401);
    expect((await fetch(link.url, { redirect: 'manual' })).headers.getSetCookie()).toEqual([]);
    expect(await rolesOf(scoped.secret)).toEqual(['REVIEWER']);
    const page = { first: 2, orderBy: { field: 'createdAt', direction: 'desc' } };
    for (const each of [admin, other])
      expect(
        (await listAuditEvents(each, each.project, { subject: email }, page)).nodes,
      ).toMatchObject([
        { action: 'reset.use', actorId: person.user.id },
        { action: 'reset.create', actorId: id },
      ]);
  });

  test('is stored hashed, and changes nothing if it is replaced or expires', async () => {
    const { user, key } = await keyHolder();
    const [replaced, token] = [await resetOf(user), await resetOf(user)];
    expect(JSON.stringify(await registry.db.verification.findMany())).not.toContain(token);
    await expect(join({ token: replaced })).rejects.toThrow('has been used, or has expired');
    await registry.db.verification.updateMany({ data: { expiresAt: new Date() } });
    await expect(join({ token })).rejects.toThrow('has been used, or has expired');
    expect(await rolesOf(key)).toEqual(['ADMIN']);
  });

  test('lets back a person who was removed, once they are invited again', async () => {
    const { user } = await keyHolder('VIEWER', project);
    await changeMember(admin, { project, member: user.email, role: null });
    await expect(resetOf(user)).rejects.toThrow('needs an invitation');
    await tokenFor(user.email);
    expect(await join({ token: await resetOf(user) })).toMatchObject({ project, role: 'REVIEWER' });
  });

  test('is for people, and never through a scoped key', async () => {
    const service = await createServiceAccount(admin, { project, name: 'robot', role: 'VIEWER' });
    await expect(resetOf(service.user)).rejects.toThrow('No person has');
    await expect(resetOf(operator.user)).rejects.toThrow('An operator gets back in');
    const { key } = await createKey(operator, { project, name: 'k', days: 1 });
    await expect(createReset({ ...operator, key }, admin.user.email)).rejects.toThrow(
      'A scoped key',
    );
  });
});
