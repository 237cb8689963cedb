import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

import { Client } from '@credence/client';
import { invite } from '@credence/registry';
import getPort from 'get-port';
import { afterAll, expect, test } from 'vitest';

import { adminKey, keyHolder, postAuth, serve } from '../../../../test/support/api.ts';

// A provider of the test's own, which vouches for whatever `claims` holds.
const [keys, forged] = [0, 1].map(() => generateKeyPairSync('rsa', { modulusLength: 2048 }));
let claims;
const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

function idToken({ key = keys.privateKey, ...rest }) {
  const now = Math.floor(Date.now() / 1000);
  const signed = `${part({ alg: 'RS256' })}.${part({ iss: issuer, aud: 'credence', iat: now, exp: now + 60, ...rest })}`;
  return `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`;
}

const provider = createServer((request, response) => {
  const answers = {
    '/.well-known/openid-configuration': () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ['RS256'],
    }),
    '/keys': () => ({ keys: [keys.publicKey.export({ format: 'jwk' })] }),
    '/token': () => ({ access_token: 'token', token_type: 'Bearer', id_token: idToken(claims) }),
  };
  response
    .setHeader('content-type', 'application/json')
    .end(JSON.stringify(answers[request.url]()));
});
await once(provider.listen(0, '127.0.0.1'), 'listening');
afterAll(() => provider.close().closeAllConnections());
const issuer = `http://127.0.0.1:${provider.address().port}`;

const port = await getPort();
const url = `http://127.0.0.1:${port}`;
await serve(port, {
  CREDENCE_OIDC_ISSUER: issuer,
  CREDENCE_OIDC_CLIENT_ID: 'credence',
  CREDENCE_OIDC_CLIENT_SECRET: 'secret',
});
const admin = await keyHolder();
const inviteTo = ({ project, ...by }, email) => invite(by, { project, email, role: 'REVIEWER' });
const cookiesOf = (response) =>
  response.headers
    .getSetCookie()
    .map((each) => each.split(';')[0])
    .join('; ');

/** Goes through the flow as a browser would. Returns the roles that it ends with, or else the error's code. */
async function signIn(email, changes = {}) {
  const started = await postAuth('sign-in/social', { provider: 'oidc', callbackURL: '/' }, url);
  const { state, nonce } = Object.fromEntries(new URL((await started.json()).url).searchParams);
  claims = { sub: email, email, email_verified: true, name: 'Someone', nonce, ...changes };
  const back = await fetch(`${url}/auth/callback/oidc?code=code&state=${state}`, {
    redirect: 'manual',
    headers: { cookie: cookiesOf(started) },
  });
  const answer = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { cookie: cookiesOf(back), 'content-type': 'application/json' },
    body: JSON.stringify({ query: '{ viewer { memberships { role } } }' }),
  });
  const { data } = await answer.json();
  return (
    data?.viewer.memberships.map(({ role }) => role) ??
    new URL(back.headers.get('location'), url).searchParams.get('error')
  );
}

test('an invited person signs in with no token, and takes up later invitations in the same way', async () => {
  const email = 'invited@example.invalid';
  expect(await signIn(email)).toBe('not_invited');
  const { token } = await inviteTo(admin, email);
  await expect(new Client(url).join({ token })).rejects.toThrow('made by single sign-on');
  expect(await signIn(email)).toEqual(['REVIEWER']);
  await inviteTo(await keyHolder(), email);
  expect(await signIn(email)).toEqual(['REVIEWER', 'REVIEWER']);
});

test.each([
  [{ email_verified: false }, 'email_not_verified'],
  [{ key: forged.privateKey }, 'unable_to_get_user_info'],
  [{ aud: 'another' }, 'unable_to_get_user_info'],
  [{ nonce: 'another' }, 'unable_to_get_user_info'],
])('a token that proves too little opens nothing (%#)', async (changes, error) => {
  await inviteTo(admin, 'doubted@example.invalid');
  expect(await signIn('doubted@example.invalid', changes)).toBe(error);
});

test('an account that was made otherwise is not opened by its address', async () => {
  expect(await signIn(admin.user.email)).toBe('account_not_linked');
});

test('an ID token that is handed in, with no flow of ours behind it, opens nothing', async () => {
  const email = 'replayed@example.invalid';
  await inviteTo(admin, email);
  const token = idToken({ sub: email, email, email_verified: true, name: 'Someone' });
  const answer = await postAuth('sign-in/social', { provider: 'oidc', idToken: { token } }, url);
  expect(cookiesOf(answer)).not.toContain('session_token');
});

test("a reset opens an account that was made with a token, and none of the provider's", async () => {
  const reset = (email) =>
    new Client(url, adminKey).mutate(
      `mutation { payload: resetCreate(email: "${email}") { token url userErrors { message } } }`,
      {},
    );
  const { email } = (await keyHolder()).user;
  const { token, url: link } = await reset(email);
  expect(link).toBe(`${url}/join/?reset#${token}`);
  expect(await new Client(url).join({ token })).toMatchObject({ email, role: 'ADMIN' });

  await inviteTo(admin, 'vouched@example.invalid');
  await signIn('vouched@example.invalid');
  await expect(reset('vouched@example.invalid')).rejects.toThrow('uses single sign-on');
});
